"""The lines that run a workflow file. Talking about workflows is not running one."""

import re
from collections.abc import Iterator

_LONGEST_READ = 2_000
_GUIDE_LINES = 15
_FILE = re.compile(r"(?<![\w.-])(?<!\.github/)(?<!\.gitea/)(?:workflows/[\w.-]{1,200}\.ya?ml|workflow\.yaml)\b")
_RUNS = re.compile(r"(?<!not )(?<!n't )(?<!never )\b(?:execute|run)s?\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?] ")
_GUIDE = re.compile(r"execution[ _-]guide")
_GUIDE_STAGES = (r"\binit", r"\bexecute\b", r"\bcomplete\b")


def may_cue(lowered_body: str) -> bool:
    names = (_FILE.match(lowered_body, each.start()) for each in re.finditer("workflow", lowered_body))
    return any(names) or bool(_GUIDE.search(lowered_body))


def find_cues(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each line with the file that it names, or with none where it cites the execution guide."""
    lead_in = ""
    for index, whole in enumerate(lines):
        line = whole[:_LONGEST_READ]
        if "workflow" in line:
            for file in _FILE.finditer(line):
                sentence = _SENTENCE_END.split(f"{lead_in} {line[: file.start()]}")[-1]
                if "/" not in file[0] or _RUNS.search(sentence):
                    yield index + 1, file[0]
        if _GUIDE.search(line.lower()):
            around = "\n".join(each[:200] for each in (line, *lines[index + 1 : index + _GUIDE_LINES])).lower()
            if all(re.search(stage, around) for stage in _GUIDE_STAGES):
                yield index + 1, ""
        if line and not line.lstrip().startswith("```"):
            # "Execute this workflow:" may have its file on a line of its own.
            lead_in = line if line.endswith((":", ":**", "workflow", "workflow in")) else ""
