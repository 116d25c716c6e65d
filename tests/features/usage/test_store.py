import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import load, write
from tests.transcript_builders import INSTALLED, Session
from tuiapp.core.facts.cache import cache_folder
from tuiapp.demo import SAMPLE
from tuiapp.features.usage import records, store
from tuiapp.features.usage.overlay import Overlay
from tuiapp.features.usage.store import TranscriptStore, read_history
from tuiapp.report.usage.data import usage_data
from tuiapp.report.usage.text import usage_text


def busy():
    session = Session().types("ship", f"{INSTALLED}/skills/ship").read(f"{INSTALLED}/skills/ship/a.md")
    session.agent("release-kit:tester").unknown_agent("tester").skill("release-kit:changelog", "/p/skills/changelog")
    session.call("Bash", {"command": "sh /p/skills/changelog/a.sh"}).answer(id="m", stop=None).answer(id="m")
    session.prompt("<task-notification><task-id>a0</task-id><duration_ms>5</duration_ms>")
    session.add("system", subtype="informational", content="Unknown command: /release-kit:shop")
    return session.hook_error("Stop", "a.sh").stop_summary(["a.sh"], "other")


def refreshed(folder, cached=False):
    reading = TranscriptStore(folder, cached=cached)
    reading.refresh()
    reading.save()
    return reading


def uses(history):
    return sum(each.outcome == "used" for each in history.events)


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        (lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b" \r\n\r\n"), 0),
        (lambda text: text.replace(b"\n", b"", 3), 0),
        (lambda text: text.rstrip(), 0),
        (lambda text: text + b'{"type":"user","mess', 0),
        (lambda text: text.replace(b"Do the work.", b"cut \\ud83d \xff"), 0),
        (lambda text: b'{"type":"new-kind","message":7}\n{"no":"type"}\n' + text, 0),
        (lambda text: b'{"type":"user","mess\nwords\n[1]\n{"type":"user","message":7}\n' + text, 4),
        (lambda text: b'{"a":' + b"[" * 100_000 + b"\n" + text, 1),
    ],
)
def test_odd_lines_spoil_only_themselves(config, change, broken):
    file = busy().save(config)
    clean = read_history(config)
    file.write_bytes(change(file.read_bytes()))
    history = read_history(config)
    assert (history.events, history.tokens, history.files) == (clean.events, clean.tokens, clean.files)
    assert (history.hook_errors, history.broken_lines) == (clean.hook_errors, broken)


def test_a_line_past_the_limit_is_counted_as_broken(config, monkeypatch):
    monkeypatch.setattr(records, "TRANSCRIPT_LINE_BYTES", 1000)
    Session().prompt("x" * 5000).types("kit:plan").save(config)
    history = read_history(config)
    assert (uses(history), history.broken_lines) == (1, 1)


def test_only_transcripts_are_read(config):
    text = Session().types("kit:plan").text()
    busy().save(config)
    write(config, {"history.jsonl": text, "projects/a/memory/x.jsonl": text, "projects/a/w/journal.jsonl": text})
    os.mkfifo(config / "projects/pipe.jsonl")
    assert read_history(config).transcripts == 1


def test_a_second_run_reads_only_what_was_added(config):
    session = busy()
    size = session.save(config).stat().st_size
    assert refreshed(config, cached=True).bytes_read == size
    assert refreshed(config, cached=True).bytes_read == 0
    grown = session.types("kit:plan").save(config).stat().st_size
    again = refreshed(config, cached=True)
    assert (again.bytes_read, again.history()) == (grown - size, refreshed(config).history())


def test_a_rewritten_or_deleted_transcript_leaves_nothing_behind(config):
    file = Session().types("kit:plan").save(config)
    refreshed(config, cached=True)
    file.write_text(busy().text())
    reading = refreshed(config, cached=True)
    assert reading.history() == refreshed(config).history()
    file.unlink()
    assert reading.refresh()
    assert reading.is_empty


def test_a_damaged_cache_or_one_of_another_version_is_ignored(config, monkeypatch):
    size = busy().save(config).stat().st_size
    refreshed(config, cached=True)
    (cache,) = cache_folder().iterdir()
    cache.write_bytes(cache.read_bytes()[:-9])
    assert refreshed(config, cached=True).bytes_read == size
    monkeypatch.setattr(store, "CACHE_VERSION", store.CACHE_VERSION + 1)
    assert refreshed(config, cached=True).bytes_read == size


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.just("0001-01-01T00:00:00Z"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text", "id"]), inner),
    max_leaves=3,
)


@st.composite
def damaged(draw):
    """A transcript with some values replaced and some bytes changed."""
    lines = busy().records
    for _ in range(draw(st.integers(0, 6))):
        holder = draw(st.sampled_from(lines))
        while True:
            key = draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
            if not (holder[key] and isinstance(holder[key], dict | list) and draw(st.integers(0, 4))):
                break
            holder = holder[key]
        holder[key] = draw(VALUES)
    content = bytearray("".join(json.dumps(each) + "\n" for each in lines).encode())
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(content)))
        content[at : at + draw(st.integers(0, 40))] = draw(st.binary(max_size=4))
    return bytes(content)


@pytest.fixture(scope="module")
def snapshot():
    return load(SAMPLE)


@given(damaged(), st.lists(st.integers(0, 9000), max_size=4))
def test_any_content_read_in_any_pieces_equals_a_cold_reading(tmp_path_factory, snapshot, content, cuts):
    file = tmp_path_factory.getbasetemp() / "growing.jsonl"
    for end in [0, *sorted(cuts), len(content)]:
        file.write_bytes(content[:end])
        history = refreshed(file, cached=True).history()
    assert history == refreshed(file).history()
    overlay = Overlay(snapshot, history)
    assert usage_text(overlay).startswith("Usage of release-kit")
    assert json.loads(json.dumps(usage_data(overlay), allow_nan=False))["transcripts"] == 1
