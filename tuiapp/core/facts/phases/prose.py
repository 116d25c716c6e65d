"""The prose of a body, indexed by word, so that a pattern is tried only on the few lines that could match it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from tuiapp.core.base.text import numbered_matches
from tuiapp.core.model.outline import Block, Outline

LONGEST_READ = 2_000

_READ_AS_PROSE = frozenset({"", "text", "pseudocode"})
_SHELLS = frozenset({"bash", "sh", "shell", "zsh", "console", "fish", "powershell", "pwsh", "!"})
_WORDS_ONLY = bytes(byte if byte == 10 or bytes([byte]).isalnum() else 32 for byte in range(256)).lower()
_MID_SENTENCE = re.compile(r"[\w,][`\"')]?$")


class Prose:
    def __init__(self, outline: Outline, spanned: range, words: frozenset[bytes]) -> None:
        """Only the `spanned` lines, which lie in a phase, are searched. `words` are those to index."""
        self.lines = [""] * (outline.body_line - 1) + outline.lines[outline.body_line - 1 :]
        """Every line, with the frontmatter, comments and code examples blanked."""
        self.fenced: dict[int, str] = {}
        """The language of each fenced line that is read as prose."""
        self.shell_fences: list[int] = []
        for block in outline.blocks:
            if block.kind in ("fence", "comment"):
                self._set_apart(block)
        self.spanned = spanned
        self.text = "\n".join(self.lines[spanned.start - 1 : spanned.stop - 1]) + "\n"
        self._index: dict[bytes, list[int]] = defaultdict(list)
        bare = self.text.encode("ascii", "replace").translate(_WORDS_ONLY)
        for number, line in enumerate(bare.split(b"\n"), spanned.start):
            if line:
                for word in words.intersection(line.split()):
                    self._index[word].append(number)

    def with_word(self, words: Iterable[bytes]) -> list[int]:
        """The lines that hold any of these whole words, in any case."""
        return sorted({number for word in words if word in self._index for number in self._index[word]})

    def matches(self, pattern: re.Pattern[str]) -> Iterator[tuple[int, re.Match[str]]]:
        """Each match in `text`, after its line. This is quick only if the pattern opens with a fixed character."""
        return numbered_matches(pattern, self.text, self.spanned.start)

    def lines_matching(self, *patterns: re.Pattern[str]) -> list[int]:
        return sorted({number for pattern in patterns for number, _match in self.matches(pattern)})

    def line(self, number: int) -> str:
        return self.lines[number - 1][:LONGEST_READ]

    def lowered(self, number: int) -> str:
        """The line in lower case. One that only carries on the sentence above is made to open nothing."""
        line = self.line(number)
        carries_on = line.lstrip()[:1].islower() and number > 1 and number not in self.fenced
        return (
            f"and {line.lower()}" if carries_on and _MID_SENTENCE.search(self.lines[number - 2][-3:]) else line.lower()
        )

    def _set_apart(self, block: Block) -> None:
        language = block.text.lower().partition(" ")[0]
        if block.kind == "comment" or language not in _READ_AS_PROSE:
            self.lines[block.line - 1 : block.end_line] = [""] * (block.end_line - block.line + 1)
        else:
            self.fenced.update(dict.fromkeys(range(block.line, block.end_line), language))
        if language in _SHELLS:
            self.shell_fences.append(block.line)


def words(text: str) -> frozenset[bytes]:
    return frozenset(text.encode().split())
