"""Every analysis of one Markdown file, over one parse."""

import re

from tuiapp.core.facts.calls.passages import read_passages
from tuiapp.core.facts.calls.references import find_references
from tuiapp.core.facts.hazards import find_hazards
from tuiapp.core.facts.links import find_links
from tuiapp.core.facts.tokens import BodyTokens, first_lost_line
from tuiapp.core.facts.traits import find_traits
from tuiapp.core.facts.workflows.cues import may_cue
from tuiapp.core.files.content import long_lines, split_lines
from tuiapp.core.host.context import COMPACTION_TOKENS
from tuiapp.core.model.data import Frontmatter
from tuiapp.core.model.facts import Facts, Heading, Reading, Role
from tuiapp.core.model.outline import Outline
from tuiapp.core.model.phase import Phase
from tuiapp.core.syntax.frontmatter import read_frontmatter
from tuiapp.core.syntax.markdown import read_outline

_LONGEST_LABEL = 250
_MAY_JUMP = re.compile(r" to [*_`]*(?:step|phase|stage) \d")


def markdown_facts(text: str, role: Role, reading: Reading) -> tuple[Frontmatter, Facts]:
    lines = [line.rstrip() for line in split_lines(text.replace("\N{NO-BREAK SPACE}", " "))]
    written = list(lines)
    if too_long := long_lines(text):
        # Such a line counts in tokens. Otherwise only its indent is kept, so that the lines around it read as before.
        whole = text.split("\n")
        for number in too_long:
            line = written[number - 1] = whole[number - 1]
            lines[number - 1] = line[: len(line) - len(line.lstrip())][:_LONGEST_LABEL] + "…"
    frontmatter = read_frontmatter(text)
    outline = read_outline(lines, frontmatter.body_line)
    body_lines = lines[frontmatter.body_line - 1 :]
    counted = Outline(written, outline.body_line, outline.blocks)
    body_tokens = BodyTokens(counted, reading.tokenizer)
    lowered = text.lower() if role != "support" else ""
    phases: tuple[Phase, ...] = ()
    if role != "support" and (reading.all_phases or (role == "skill" and may_cue(lowered))):
        from tuiapp.core.facts.phases.finder import find_phases

        phases = find_phases(outline, body_tokens)
    tokens = body_tokens.whole()
    headings = (block for block in outline.blocks if block.kind == "heading") if role != "support" else ()
    is_cut = role in ("skill", "command") and tokens > COMPACTION_TOKENS
    passages = read_passages(outline)
    facts = Facts(
        lines=len(lines),
        body_lines=len(body_lines) - body_lines.count(""),
        tokens=tokens,
        opening=next(filter(None, body_lines), "").lstrip("# \t")[:_LONGEST_LABEL],
        headings=tuple(Heading(block.depth, block.line, block.text[:_LONGEST_LABEL]) for block in headings),
        links=find_links(outline, passages),
        phases=phases,
        passages=find_references(outline, passages, frontmatter, role),
        hazards=find_hazards(outline, passages, frontmatter, role),
        traits=find_traits("\n".join(body_lines)) if role == "agent" or frontmatter.text("context") == "fork" else (),
        lost_from=first_lost_line(counted, reading.tokenizer) if is_cut else None,
        may_jump=bool(_MAY_JUMP.search(lowered)),
    )
    return frontmatter if role != "support" else Frontmatter(), facts
