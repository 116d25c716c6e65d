"""What a heading or a lead-in says about the numbered things under it."""

import re
from functools import lru_cache
from typing import Literal

from tuiapp.core.facts.phases.language import word_set

Purpose = Literal["procedure", "hint", "account", "topic", "aside"]
"""A `procedure` heading announces steps, a `hint` often does, an `account` tells what the skill does, and an `aside`
holds other numbered things."""

_ORDERED = word_set("workflow process procedure steps phases stages")
_PROCEDURES = _ORDERED | {"instructions", "execution"}
_WHOLE_PROCEDURES = word_set("flow pipeline algorithm outline task")
"""These announce the procedure alone or after a word such as "main", but "Data flow" does not."""
_MAIN = word_set("the your main core execution")
_PADDING = word_set("overview summary details checklist guide")
_HINTS = _WHOLE_PROCEDURES | word_set("""
    checklist approach method methodology protocol loop cycle sequence job actions plan usage implementation order
    start works tasks logic
""")
_NEVER = word_set("""
    example sample error troubleshooting recovery fallback rollback failure fail pitfall mistake anti practice next
    faq appendix contents related issues bad good scenario cases changelog escalation
""")
"""With any of these, even "steps" announces no procedure."""
_ASIDES = word_set("""
    rule tip principle guideline guardrail constraint requirement prerequisite criteria note concept patterns
    technique strategies roadmap features capabilities responsibilities expertise areas options modes types categories
    levels input output deliverables arguments parameters format template reference resources questions considerations
    limitations gotchas benefits standards conventions philosophy documentation integration priority metrics
""")
_START_UP = re.compile(
    r"(?:when|once|on|upon) (?:(?!to )\w+ ){0,3}(?:invo\w+|activat(?:ed|ion)|triggered)$", re.IGNORECASE
)
_PROCEDURE_PHRASE = re.compile(
    rf"{_START_UP.pattern}|what to do$|.*step by step"
    r"|what you (?:must |will |should )?do$|execution (?:protocol|plan|sequence|order)"
    r"|how to (?:use|run|proceed|execute)(?: (?:it|this(?: \w+)?))?$"
)
_ACCOUNT = re.compile(r"what (?:(?:it|this(?: \w+)?) does|happens)$|behaviou?r$")
_FOREIGN_PROCEDURE = re.compile(
    r"流程|步骤|步驟|工作流|手順|フロー|절차|순서|워크플로|프로세스|단계|ablauf|vorgehen|schritte|anleitung|flujo|pasos|proceso"
    r"|procedimiento|instrucciones|étapes|processus|procédure|déroulement|fluxo|passos|processo|etapas|fases"
    r"|процесс|шаги|этапы|алгоритм|порядок|инструкци|quy trình"
)
_FOREIGN_ASIDE = re.compile(
    r"示例|注意|故障|原则|規則|规则|输出|参考|ルール|原則|出力|예시|주의|규칙|원칙|출력|참고|regel|beispiel|regla|ejemplo|règle|exemple"
    r"|职责|功能|役割|역할|기능|regra|exemplo|правил|пример"
)
_STEPS_FOLLOW = re.compile(
    r"\b(?:steps|phases|stages|(?:this|following) (?:\w+ )?(?:process|workflow|procedure|sequence)"
    r"|(?:process|workflow|procedure|pipeline)$|in (?:this |that )?(?:order|sequence)|do the following"
    r"|when (?:\w+ ){0,3}(?:invoked|activated|called)|proceed as follows|step.by.step|you (?:will|must|should)$)"
)
_QUALIFIER = re.compile(r"\([^()]*\)|\s[-–—]\s.*")
_WORD = re.compile(r"[^\W\d_]+")


@lru_cache(maxsize=4096)
def purpose_of(title: str) -> Purpose:
    """Of a heading or a tag's name."""
    name = title[:200].lower()
    if "(" in name or "-" in name or not name.isascii():
        name = _QUALIFIER.sub("", name)
    words = _WORD.findall(name)
    if not words:
        return "topic"
    spaced, stems = " ".join(words), {*words, *(word.removesuffix("s") for word in words)}
    is_never = not _NEVER.isdisjoint(stems) or spaced.startswith(("when to", "when not to"))
    if is_never or _FOREIGN_ASIDE.search(name):
        return _aside_unless_mixed(words)
    if _names_procedure(words) or (":" in name and _names_procedure(_WORD.findall(name.partition(":")[0]))):
        return "procedure"
    if _PROCEDURE_PHRASE.match(spaced) or _FOREIGN_PROCEDURE.search(name):
        return "procedure"
    if _ACCOUNT.match(spaced):
        return "account"
    if not _ASIDES.isdisjoint(stems):
        return _aside_unless_mixed(words)
    is_hint = words[-1] in _HINTS or spaced.startswith(("how to", "how you")) or not _ORDERED.isdisjoint(words)
    return "hint" if is_hint or "step" in words[1:-1] else "topic"


def _names_procedure(words: list[str]) -> bool:
    """As "Release workflow", "Process overview", "Steps to follow" and "Your task" do."""
    if words[1:] and words[-1] in _PADDING:
        words = words[:-1]
    if not words or words[-1] in _PROCEDURES:
        return bool(words)
    if words[-1] in _WHOLE_PROCEDURES:
        return _MAIN.issuperset(words[:-1])
    return words[0] in _PROCEDURES and words[1] in ("to", "for", "of", "when")


def _aside_unless_mixed(words: list[str]) -> Purpose:
    """Under "Workflow notes" or "Rollback process" may stand either, so the steps must speak for themselves."""
    is_mixed = not {"workflow", "process"}.isdisjoint((words[0], words[-1]))
    return "topic" if is_mixed and not {"example", "examples", "sample"}.intersection(words) else "aside"


def purpose_of_lead_in(line: str) -> Purpose:
    """Of the line before a list. A short one is a label, and reads like a heading."""
    if line.count(" ") < 4:
        return purpose_of(line)
    text = line.lower().rstrip(":：. ")
    if _STEPS_FOLLOW.search(text) and _NEVER.isdisjoint(_WORD.findall(text.rpartition(". ")[2])):
        return "procedure"
    return "topic"


def is_start_up(title: str) -> bool:
    """Whether the heading says what to do on starting, which may only lead up to the real procedure."""
    return bool(_START_UP.match(title))


def promises_order(title: str) -> bool:
    """Whether even bullets under this heading come in order, as those under "Instructions" seldom do."""
    return not _ORDERED.isdisjoint(_WORD.findall(title[:200].lower())[-1:])
