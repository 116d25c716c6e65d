"""The screen follows the files, through the real watcher."""

import asyncio
import random
import shutil

import watchfiles

from tests.builders import page, plugin, write
from tests.driving import explorer, go_to, screen_text, until
from tests.edits import FOLDERS, OTHER_FILES, PAGES, TEXTS, cold, perform, start

SHIP = "skills/ship/SKILL.md"


def edit(root, path, old, new):
    write(root, {path: (root / path).read_text().replace(old, new)})


async def test_a_save_says_what_it_changed(sample):
    async with explorer(sample) as pilot:
        await go_to(pilot, "ship")
        edit(
            sample, SHIP, "style.md).", "styles.md).\n\n## Phase 6: Celebrate\n\nStart the `release-kit:tester` agent."
        )
        await until(pilot, "6 Celebrate")
        line = pilot.app.explorer.status_bar.text
        assert all(part in line for part in ("saved ship", "+1 phase", "tokens", "calls tester", "1 problem fixed"))
        write(sample, {"agents/reviewer.md": page("reviewer")})
        await until(pilot, "4 agents")
        await pilot.press("c")
        await until(pilot, "new phase Celebrate")
        assert "reviewer  added" in screen_text(pilot)


async def test_the_users_place_is_kept(tmp_path):
    steps = "## Step 1: One\nGo.\n## Step 2: Two\nGo.\n"
    root = plugin(tmp_path, {f"skills/s{n:02}/SKILL.md": page(f"s{n:02}", steps) for n in range(60)})
    async with explorer(root, (80, 24)) as pilot:
        tree = pilot.app.explorer.outline
        await pilot.press("slash", *"skill", "enter", "end", "k", "l", "j", "j")
        row_on_screen = tree.cursor - tree.top
        write(
            root, {"skills/s58/SKILL.md": page("s58", steps.replace("Two", "Renamed")), "skills/a/SKILL.md": page("a")}
        )
        await until(pilot, lambda: "61 skills" in screen_text(pilot) and "2 Renamed" in screen_text(pilot))
        assert (tree.selection.component, tree.selection.phase) == ("skills/s58/SKILL.md", "renamed")
        assert (tree.filter, tree.cursor - tree.top) == ("skill", row_on_screen)


async def test_deleting_the_selection_moves_to_a_neighbour(sample):
    async with explorer(sample) as pilot:
        await go_to(pilot, "hotfix")
        shutil.rmtree(sample / "skills/hotfix")
        await until(pilot, "removed hotfix")
        assert pilot.app.explorer.selection.component == SHIP


async def test_editing_a_workflow_file_updates_its_skill(sample):
    async with explorer(sample) as pilot:
        await go_to(pilot, "ship")
        await until(pilot, "error handling 50%")
        edit(
            sample,
            "skills/ship/workflows/build.yaml",
            "on_success: built",
            "on_success: built\n    on_failure: too_large",
        )
        await until(pilot, lambda: "error handling 50%" not in screen_text(pilot))


async def test_a_refused_watch_is_said(sample, monkeypatch):
    def refuse(*_paths, **_options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", refuse)
    async with explorer(sample) as pilot:
        await until(pilot, "watch limit reached")
        assert "polling" in screen_text(pilot)


KEYS = [
    *"jjjkhl123456gzstacnwr?/ x+-",
    "enter",
    "enter",
    "escape",
    "escape",
    "tab",
    "end",
    "ctrl+p",
    "ctrl+f",
    "7",
    "8",
]


async def storm(root, seed, rounds):
    chance = random.Random(seed)
    async with explorer(root) as pilot:
        for _ in range(rounds):
            saved = ("save", (chance.choice(PAGES), chance.choice(TEXTS)))
            others = ("swap", chance.choice(OTHER_FILES)), ("move", tuple(chance.sample(FOLDERS, 2)))
            perform(root, chance.choice([saved, saved, *others, ("delete", (chance.choice(PAGES),))]))
            for key in chance.choices(KEYS, k=4):
                pilot.app.simulate_key(
                    {" ": "space", "?": "question_mark", "/": "slash", "+": "plus", "-": "minus"}.get(key, key)
                )
            if chance.random() < 0.2:
                await pilot.resize_terminal(chance.randint(10, 200), chance.randint(4, 60))
            await asyncio.sleep(0.02)
        wanted = cold(root)
        await until(pilot, lambda: pilot.app.snapshot == wanted)
        assert pilot.app.is_running


async def test_random_keys_and_resizes_in_a_storm_of_edits(tmp_path):
    await storm(start(tmp_path), seed=1, rounds=60)
