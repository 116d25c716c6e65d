"""What the words of a heading, a lead-in or a step say about it."""

import re
from functools import lru_cache
from typing import Literal

from tuiapp.core.facts.phases.sequences.titles import plain

Purpose = Literal["procedure", "hint", "opening", "topic", "aside"]
"""A `procedure` heading announces steps, a `hint` often does, an `opening` speaks of the whole file, and an `aside`
holds other numbered things."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_VERBS = _words("""
    accept acknowledge act adapt add address adjust aggregate align amend analyse announce answer append apply
    approve archive ask assemble assess assign attach attempt audit author await back begin benchmark bootstrap
    brainstorm break browse build bump calculate call capture cd change challenge check checkout choose cite clean
    cleanup clear click clone close collect combine commit communicate compare compile complete compose compute
    conclude conduct configure confirm connect consider consolidate construct consult continue convert coordinate
    copy count craft create critique cross cut debug decide declare decompose deduplicate define delegate delete
    deliver demonstrate deploy derive describe design detect determine develop diagnose diff discover discuss
    dispatch display distill do document download draft draw drop edit emit enable enforce enrich ensure enter
    enumerate escalate establish estimate evaluate examine execute exit expand explain explore export extend extract
    fetch figure fill filter find finish fix flag follow form format formulate frame gather generate get give glob
    go grade grep group guide hand handle highlight identify implement import improve include incorporate infer
    inform ingest init initialise initiate inject insert inspect install integrate interpret interview introduce
    inventory investigate invoke isolate iterate label launch learn let link lint list listen load locate log look
    loop make map mark match measure merge migrate monitor move name narrow navigate note observe obtain offer open
    orient outline output package parse pass paste pause perform persist pick pin place plan polish poll populate
    post prepare present preview print probe proceed process produce profile prompt propose prove provide provision
    prune publish pull push put query rank rate re reach read rebase rebuild receive recommend reconcile record
    redact reduce refactor refine reflect refresh register release reload remind remove rename render repair repeat
    replace reply report reproduce request rerun research reset resolve respond restart restate restore resume
    retrieve retry return review revise rewrite roll route run save scaffold scan schedule scope score search seed
    select send set setup share ship show sign simulate sketch skim sort spawn split stage start state stop store
    strip structure study submit suggest summarise surface survey switch sync tag take tear tell test think tidy
    trace track transform transition translate triage trigger try tune turn understand update upgrade upload use
    validate visit wait walk warn watch wire work wrap write
""")
_STAGE_NOUNS = _words("""
    aggregation decomposition
    analysis approval assessment clarification classification collection completion confirmation context delivery
    deployment detection diagnosis discovery drafting evaluation execution exploration extraction finalization
    gathering generation handoff identification implementation initialization installation intake investigation
    parsing planning preflight preparation presentation reconnaissance refinement reporting resolution scoping
    selection summary synthesis testing validation verification
""")
_FILLERS = _words("first then next finally now also optionally automatically carefully quickly briefly please and auto")
_NOT_VERBS_BEFORE = _words("is are was has have can will must should of patterns types principles model system")
_DETERMINERS = _words("the a an all any each every your its their it them this these those up out")
_NO_VERBS = _words("""
    about across against and are as at between beyond but by does during from has how in inside into is not of or over
    through to under what where which who why with within without
""")
_DEEDS = ("tion", "sion", "ment", "ysis", "ing")
_OPENERS = _words("""
    ask assess capture check clarify collect context define detect determine discover discovery explore fetch find
    gather get identify initialization initialize intake load locate orient parse plan preflight preparation prepare
    read research resolve scan scope set setup start survey understand
""")
_CLOSERS = _words("""
    clean cleanup close commit completion confirm deliver delivery finalize finish hand handoff iterate present
    publish report reporting return review save ship submit summarize summary validate validation verification
    verify wrap write
""")
_OPENINGS = _words("overview purpose summary introduction goal objective mission description")

_WORD = re.compile(r"[^\W\d_]+(?:['’][a-z]+)?")
_CONDITION = re.compile(r"(?:if|when|once|after|before|for|on|based on|using)\b", re.IGNORECASE)
_RULE = re.compile(r"(?:never|always|do not|don['’]t|avoid|prefer|no|must|only|be|keep)\b", re.IGNORECASE)
_EXAMPLE = re.compile("example|sample")
_BRANCH = re.compile(r"(?:if|else|otherwise)\b", re.IGNORECASE)
_ORDERED = re.compile(r"\b(?:workflow|process|procedure|steps|phases|stages)\W*$", re.IGNORECASE)
_QUALIFIER = re.compile(r"\([^()]*\)|\s[-–—]\s.*")

_NEVER_THE_PROCEDURE = re.compile(
    r"\b(?:examples?|samples?|errors?|troubleshoot\w*|recovery|fallback|rollback|failures?|fails?|pitfalls?|mistakes?"
    r"|anti.?patterns?|best practices?|when (?:not )?to|next steps?|follow.?up|faq|appendix|contents|related|see also"
    r"|common (?:issues|problems)|edge cases?|red flags?|bad|good|scenarios?|use cases?|changelog|escalation)\b"
    r"|示例|注意|故障|原则|规则|예시|주의"
)
_PROCEDURE_NOUN = (
    r"workflow|work flow|process|procedure|steps|phases|stages|instructions|runbook|playbook"
    r"|(?:^|(?:the|main|core|process|execution|task|skill) )(?:flow|pipeline|algorithm)"
    r"|execution|step.by.step(?: guide)?|order of operations|directions"
)
_PROCEDURE = re.compile(
    rf"\b(?:{_PROCEDURE_NOUN})(?: (?:overview|summary|details?|outline|checklist|guide|in detail|at a glance))?$"
    r"|^(?:the )?(?:workflow|process|procedure|steps|instructions|pipeline)(?::| (?:to|for|of|when)\b)"
    r"|^execution (?:protocol|plan|sequence|order)|^(?:when|once|on|upon) (?:invo|activat)\w+$|^what to do$|^outline$"
    r"|^when (?:this |the )?(?:skill|command|agent|this) is (?:invoked|activated|triggered)$"
    r"|^how to (?:use|run|proceed|execute)(?: (?:it|this(?: \w+)?))?$"
    r"|流程|步骤|步驟|工作流|手順|フロー|절차|워크플로|프로세스|단계|ablauf|vorgehen|schritte|anleitung|flujo|pasos|proceso"
    r"|procedimiento|instrucciones|étapes|processus|procédure|déroulement|fluxo|passos|processo|etapas|fases"
    r"|процесс|шаги|этапы|алгоритм|порядок|инструкци|quy trình"
)
_HINT = re.compile(
    r"\b(?:checklist|approach|method|methodology|protocol|loop|cycle|sequence|job|actions|plan|usage"
    r"|implementation|behaviou?r|routine|order|ritual|orchestration|recipe|walkthrough|flow|pipeline|algorithm)$"
    r"|\b(?:\d+|three|four|five|six|seven)[- ](?:step|phase|stage)\b"
    r"|^(?:your |the )?tasks?$"
    r"|^how (?:to|it works|this (?:\w+ )?works|you|i)\b"
    r"|^what (?:(?:you|i|it|this(?: \w+)?) (?:must |will |should )?do(?:es)?|happens)$"
)
_ASIDE = re.compile(
    r"\b(?:rules?|tips?|principles?|guidelines?|guardrails?|constraints?|requirements?|prerequisites?|criteria|notes?"
    r"|concepts?|patterns|practices|techniques|strategies|features|capabilities|responsibilities|expertise|areas"
    r"|options|choices|modes|types|categories|levels|inputs?|outputs?|deliverables|arguments|parameters|formats?"
    r"|templates?|references?|resources|questions|considerations|limitations|gotchas|takeaways|benefits|standards"
    r"|conventions|reminders?|philosophy|documentation|integration|priority|priorities|precedence|traits|metrics)\b"
)
_STEPS_FOLLOW = re.compile(
    r"\b(?:steps|phases|stages|multi.(?:step|phase|stage)"
    r"|(?:this|following) (?:\w+ )?(?:process|workflow|procedure|sequence)|(?:process|workflow|procedure|pipeline)$"
    r"|in (?:this |that )?(?:order|sequence)|do the following|when (?:\w+ ){0,3}(?:invoked|activated|called)"
    r"|proceed as follows|step.by.step|you (?:will|must|should)$)"
)


@lru_cache(maxsize=4096)
def purpose_of(title: str) -> Purpose:
    """Of a heading or a tag's name."""
    whole = plain(title).lower().replace("_", " ")
    name = " ".join(_QUALIFIER.sub("", whole).split()).rstrip(":：.! ")
    if _NEVER_THE_PROCEDURE.search(name):
        return _aside_unless_mixed(name)
    if _PROCEDURE.search(name) or _PROCEDURE.search(name.partition(":")[0]):
        return "procedure"
    if name in _OPENINGS:
        return "opening"
    if _ASIDE.search(name):
        return _aside_unless_mixed(name)
    return "hint" if _HINT.search(name) else "topic"


def _aside_unless_mixed(name: str) -> Purpose:
    """Under "Workflow notes" or "Rollback process" may stand either, so the steps must speak for themselves."""
    is_mixed = name.startswith(("workflow ", "process ")) or name.endswith((" workflow", " process"))
    return "topic" if is_mixed and not _EXAMPLE.search(name) else "aside"


def purpose_of_lead_in(line: str) -> Purpose:
    """Of the line before a list. A short one is a label, and reads like a heading."""
    if line.count(" ") < 4:
        return purpose_of(line)
    text = line.lower().rstrip(":：. ")
    clause = text.rpartition(". ")[2]
    if _STEPS_FOLLOW.search(text) and not _NEVER_THE_PROCEDURE.search(clause):
        return "procedure"
    return "topic"


def promises_order(title: str) -> bool:
    """Whether even bullets under this heading come in order, as those under "Instructions" seldom do."""
    return bool(_ORDERED.search(plain(title)))


def is_rule(title: str) -> bool:
    return bool(_RULE.match(title))


def are_alternatives(titles: list[str]) -> bool:
    """Whether the titles are the branches of one decision. The last may be a default that says no "else"."""
    return all(map(_BRANCH.match, titles[: max(2, len(titles) - 1)]))


def are_operations(titles: list[str]) -> bool:
    """Whether the titles manage a collection: one lists its things and another removes them."""
    verbs = {title.partition(" ")[0].lower() for title in titles}
    return "list" in verbs and not verbs.isdisjoint(("remove", "delete"))


def action_score(title: str) -> float:
    """How much a title reads as something to do: 1 for an order, less for a stage's name, below 0 for a rule."""
    if is_rule(title):
        return -0.5
    words = _leading_words(title)
    if not words:
        return 0
    first, second = words[0], words[1] if words[1:] else ""
    if not first.isascii():
        return 0.5  # these lists cannot judge it
    if _is_verb(first):
        return 0 if second in _NOT_VERBS_BEFORE else 1
    if _CONDITION.match(title):
        return 0.7
    if title.endswith("?"):
        return 0.3  # a question to settle
    if second and second not in _NOT_VERBS_BEFORE and _tells_of_doing(first):
        return 0.7
    if first in _STAGE_NOUNS or (len(words) < 5 and words[-1] in _STAGE_NOUNS):
        return 0.5
    if second in _DETERMINERS and first not in _NO_VERBS and f"{first} {second} " in title.lower():
        return 0.4 if first.endswith("ing") else 0.8  # an unlisted verb, known by its object
    if _tells_of_doing(second) and title.count(" ") > 3:
        return 0.3  # someone does something
    return 0.4 if _names_a_deed(title) else 0


def _is_verb(word: str) -> bool:
    return word in _VERBS or (word.endswith(("ize", "ify")) and len(word) > 5)


def _tells_of_doing(word: str) -> bool:
    """As "loads", "fetches" and "verifies" do."""
    return word.endswith("s") and any(map(_is_verb, (word[:-1], word.removesuffix("es"), f"{word[:-3]}y")))


def _names_a_deed(title: str) -> bool:
    """As "Risk mapping: …" and "Sorting rows" do."""
    name = _leading_words(title.partition(":")[0].partition(" - ")[0])
    if not 1 < len(name) < 5:
        return False
    return name[0].endswith("ing") or name[-1].endswith(_DEEDS) or name[-1] in ("check", "review", "scan", "setup")


def opens_and_closes(first: str, last: str) -> bool:
    """Whether two titles read as the start and the end of one job, and not as two operations of a menu."""
    return not _OPENERS.isdisjoint(_leading_words(first)[:2]) and not _CLOSERS.isdisjoint(_leading_words(last)[:2])


def _leading_words(title: str) -> list[str]:
    words = _WORD.findall(title[:60].lower())
    return words[1:] if words and words[0] in _FILLERS else words
