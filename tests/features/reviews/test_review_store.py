import multiprocessing
from datetime import UTC, datetime

import pytest

from tests.builders import load, page, plugin
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.features.reviews.review import Review
from tuiapp.features.reviews.store import append_review, default_store, latest_review, read_history, usable_history


def review(skill="ship", score=3, day=1, **more):
    scores = dict.fromkeys(("relevance", "coverage", "precision", "accuracy"), score)
    return Review(time=datetime(2026, 1, day, tzinfo=UTC), skill=skill, **scores, **more)


def write_many(store, writer):
    for number in range(15):
        append_review(store, review(f"{writer}-{number}", task="x" * 20_000))


def test_writers_at_once_lose_nothing(tmp_path):
    store = tmp_path / "new folder" / "reviews.jsonl"
    writers = [multiprocessing.get_context("fork").Process(target=write_many, args=(store, name)) for name in "abc"]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    history = read_history(store)
    assert len({each.skill for each in history.reviews}) == 45
    assert history.damaged_lines == ()


@pytest.mark.parametrize("damage", [b'{"version": 1, "ski', b"\xff\xfe", b"[]", b'{"version": 1}', b"[" * 9000])
def test_a_damaged_last_line_is_kept_and_swallows_nothing(tmp_path, damage):
    store = tmp_path / "reviews.jsonl"
    append_review(store, review("first"))
    before = store.read_bytes() + damage
    store.write_bytes(before)
    append_review(store, review("second"))
    history = read_history(store)
    assert [each.skill for each in history.reviews] == ["first", "second"]
    assert history.damaged_lines == (2,)
    assert store.read_bytes().startswith(before)


def test_a_store_saved_by_a_windows_editor_reads_the_same(tmp_path):
    store = tmp_path / "reviews.jsonl"
    append_review(store, review(task="данные"))
    clean = read_history(store)
    store.write_bytes(b"\xef\xbb\xbf" + store.read_bytes().replace(b"\n", b" \r\n\r\n"))
    assert read_history(store) == clean


def test_a_newer_store_is_refused_untouched(tmp_path):
    store = tmp_path / "reviews.jsonl"
    store.write_text('{"version": 2}')
    with pytest.raises(SkillscapeError, match="format version 2"):
        append_review(store, review())
    assert store.read_text() == '{"version": 2}'


def test_the_latest_review_follows_the_store_under_any_of_the_skills_names(tmp_path):
    skill = load(plugin(tmp_path, {"skills/ship/SKILL.md": page("ship")})).find("ship")
    assert latest_review(skill) is None
    append_review(default_store(), review("Ship", score=1))
    assert latest_review(skill).verdict == "major revision needed"
    append_review(default_store(), review("kit:ship", day=2))
    append_review(default_store(), review("other:ship", score=2, day=3))
    assert latest_review(skill).verdict == "effective"
    assert usable_history() is usable_history()
    default_store().write_text('{"version": 2}\n')
    assert latest_review(skill) is None
