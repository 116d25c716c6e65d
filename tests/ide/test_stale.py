import pytest

from tests.builders import load, page, plugin, write
from tuiapp.core.files import edits
from tuiapp.ide.stale import departures, find_stale

SKILL = "skills/pack-it/SKILL.md"
README = "Type /NAME, or read skills/NAME/SKILL.md.\n"
FILES = {SKILL: page("pack-it", "I am pack-it.\n"), "README.md": README.replace("NAME", "pack-it")}


def set_name(name):
    def change(root):
        (file,) = root.glob("skills/*/SKILL.md")
        file.write_text(page(name, "I am pack-it.\n", description="Handles pack-it."))

    return change


def move(root):
    (root / "skills/pack-it").rename(root / "skills/box-it")


def after(root, *changes):
    snapshot, found = load(plugin(root, FILES)), []
    for change in changes:
        change(root)
        before, snapshot = snapshot, load(root)
        found = departures(found, before, snapshot)
    return [find_stale(each, snapshot) for each in found]


@pytest.mark.parametrize(
    "changes",
    [[move], [set_name("box-it")], [move, set_name("box-it")], [set_name("bo"), set_name("box-it"), move]],
)
def test_a_rename_by_hand_is_finished_however_it_began(tmp_path, changes):
    (stale,) = after(tmp_path, *changes)
    edits.apply(tmp_path, edits.preview(tmp_path, stale.mend.edit()))
    assert (tmp_path / "README.md").read_text() == README.replace("NAME", "box-it")
    assert (tmp_path / "skills/box-it/SKILL.md").read_text() == page("box-it", "I am box-it.\n")


def test_a_move_to_another_folder_leaves_only_paths_stale(tmp_path):
    def nest(root):
        (root / "skills/old").mkdir()
        (root / "skills/pack-it").rename(root / "skills/old/pack-it")

    (stale,) = after(tmp_path, nest)
    assert [each.replacement.new for each in stale.mend.changes] == ["skills/old/pack-it"]


def test_a_deletion_has_places_and_no_mend(tmp_path):
    (stale,) = after(tmp_path, lambda root: (root / SKILL).unlink())
    assert ([each.text for each in stale.occurrences], stale.mend) == (["pack-it", SKILL], None)


def test_a_name_that_is_not_valid_is_not_spread(tmp_path):
    (stale,) = after(tmp_path, set_name("Box It"))
    assert stale.occurrences and not stale.mend and "not a valid name" in stale.refusal


def test_a_change_that_is_taken_back_leaves_nothing(tmp_path):
    assert not after(tmp_path, set_name("box-it"), set_name("pack-it"))
    assert not after(tmp_path, lambda root: (root / SKILL).unlink(), lambda root: write(root, FILES))
