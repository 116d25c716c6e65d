"""Generated and templated files repeat their calling lines. A line is judged once for each setting that it has."""

from msgspec.structs import replace

from tuiapp.core.facts.calls.judge import judge_passage
from tuiapp.core.facts.calls.passages import Passage
from tuiapp.core.model.calls import Reference

_MOST_REMEMBERED = 4096
_judged: dict[str, tuple[Passage, object, list[Reference]]] = {}
"""By the text of a line: the passage that was judged, its setting and its references."""


def judge_once(passage: Passage) -> list[Reference]:
    known = _judged.get(passage.text)
    if known and known[1] == _setting(passage):
        first, _, references = known
        passage.calls, passage.names = first.calls, first.names
        return [_moved(each, passage.first_line) for each in references]
    references = judge_passage(passage)
    if references and "\n" not in passage.text and any(each.invokes for each in references):
        if len(_judged) >= _MOST_REMEMBERED:
            _judged.clear()
        _judged[passage.text] = passage, _setting(passage), references
    return references


def _moved(reference: Reference, line: int) -> Reference:
    return replace(reference, span=replace(reference.span, line=line, end_line=line))


def _setting(passage: Passage) -> object:
    """All that the rules read of a passage, besides its text."""
    block = passage.block
    leads = [(lead.text, lead.calls) for lead in passage.leads()] if passage.lead else ()
    language = block.text if passage.is_code else ""
    indent = passage.offset_in_line(passage.first_line, 0)
    return block.kind, language, block.number is None, block.quoted, passage.header, passage.sections, leads, indent
