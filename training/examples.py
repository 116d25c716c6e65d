"""The invented examples, and the plugin that they are written for."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

CAST = (
    "agents/leaf-raker.md",
    "agents/pruner.md",
    "skills/soil-test/SKILL.md",
    "skills/water/SKILL.md",
    "commands/sow-seeds.md",
    "commands/weed.md",
)


class Example(NamedTuple):
    idiom: str
    answer: str
    text: str
    path: str


def read_examples() -> Iterator[Example]:
    answer = idiom = ""
    for number, line in enumerate(Path(__file__).with_name("examples.txt").read_text("utf-8").splitlines(), 1):
        if line.startswith(("[call: ", "[likely: ", "[mention: ")):
            answer, _, idiom = line.strip("[]").partition(": ")
        elif line and not line.startswith(";"):
            yield Example(idiom, answer, line.replace("⏎", "\n"), f"skills/line-{number}/SKILL.md")


def write_plugin(root: Path) -> Path:
    """The cast, and a skill for each example."""
    bodies = dict.fromkeys(CAST, "Do the work.") | {each.path: each.text for each in read_examples()}
    files = {path: f"---\ndescription: Tends the yard.\n---\n{body}\n" for path, body in bodies.items()}
    for path, text in {**files, ".claude-plugin/plugin.json": json.dumps({"name": "yard"})}.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, "utf-8")
    return root
