"""Which lines start phases."""

import re

from tuiapp.core.model.outline import Outline
from tuiapp.core.model.phase import Phase
from tuiapp.core.text import slug
from tuiapp.core.tokens import estimate_tokens

_MARKED = re.compile(r"(?:Phase|Stage|Step)\s+\d+\W*(.*)", re.IGNORECASE)


def find_phases(outline: Outline, tokenizer: str) -> tuple[Phase, ...]:
    starts = [(b.line, m[1] or b.text) for b in outline.blocks if b.kind == "heading" and (m := _MARKED.match(b.text))]
    spans = starts or [(outline.body_line, "Main")]
    ends = [line - 1 for line, _title in spans[1:]] + [len(outline.lines)]
    return tuple(
        Phase(
            slug(title),
            title,
            line,
            end,
            "high" if starts else "low",
            tokens=estimate_tokens(outline.text_between(line, end), tokenizer),
        )
        for (line, title), end in zip(spans, ends, strict=True)
    )
