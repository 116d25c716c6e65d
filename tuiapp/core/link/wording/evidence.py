"""How plainly the text says that a name is a component's, and by which route it is called."""

import re

from tuiapp.core.base.text import holds_any
from tuiapp.core.facts.calls.cues import CLASSES, words_of
from tuiapp.core.facts.calls.samples import PROSE_LANGUAGES
from tuiapp.core.link.wording.sentence import Use, last_sentence
from tuiapp.core.model.calls import Evidence, Passage, Reference, Route, Wanted

_ADJECTIVE = re.compile(
    r"^(?:multi|non|sub|cross|per|self|single|high|low|long|third|built|well|re|haiku|sonnet|opus)-|"
    r"-(?:only|specific|level|tier|purpose|party|facing|aware|side|up|in|like|\w+ed|native|free|wide|ready|safe|"
    r"agnostic|neutral|driven|first|style|grade|\w+(?:less|able|ible|ous|ful))$"
)
_ROLE = re.compile(r"(?:[eo]r|[iy]st|architect|expert|lead|pro)$")
_INDEFINITE = frozenset({"a", "an", "each", "another", "multiple", "several", "one", "two", "three", "four", "five"})
_SKILL_OF_THE_PLUGIN = re.compile(r"(?:\$\{CLAUDE_PLUGIN_ROOT\}/skills|skills|\.\.)/[\w-]+/SKILL\.md")
_SIGNS_OF_STARTING = ("delegate", "spawn", "invoke", "dispatch", " tool", "via task")
_OF_AGENTS = re.compile(r"agent|specialist|delegat|spawn", re.IGNORECASE)
_TOOL_BEFORE = re.compile(r"\b(task|agent|skill) tool (?:to \w+|with)(?: the)?$")
_TOOL_AFTER = re.compile(r"(?:(?:sub-?)?(?:agent|skill) )?(?:via|with|using|through) (?:the )?(task|agent|skill)\b")
_HEDGE = re.compile(
    r"\b(?:(?:if|when|where) [^,.]{0,50}(?:available|installed|exists?|present|enabled)|future|planned|todo)\b"
)
_IF_INSTALLED = re.compile(r"\b(?:if|when|where) [^,.]{0,50}(?<!not )(?<!n't )\binstalled", re.IGNORECASE)
_NOT_YET = re.compile(r"[(\[](?:future|planned|coming soon|not yet)\b", re.IGNORECASE)
_STARTS_AGENT = re.compile(
    r"\b(?:dispatch|spawn)|\b(?:launch|start|delegate|pass|give|hand|send|use|run)\b.{0,60}\b(?:sub-?agent|"
    r"general-purpose|(?:task|agent) tool)",
    re.IGNORECASE | re.DOTALL,
)
_PROMPT_NAME = re.compile(r"prompt|(?:^|/)(?:sub)?agents/", re.IGNORECASE)
_AS_PROMPT = re.compile(r"\b(?:prompt|instructions|template)(?: \w+)?(?: (?:at|in|from))?(?: [:(])*$")
_REACH = 300


def may_be_marked(reference: Reference, passage: Passage, passages: tuple[Passage, ...]) -> bool:
    """A quick test, for a name that does not exist, of whether `evidence_of` could find it marked."""
    if not passage.text or reference.labelled or reference.form not in ("bare", "bold", "code", "words"):
        return reference.form == "field" or bool(passage.text)
    if reference.form == "words" or not (
        reference.form == "code" or _is_slug(reference) or _ROLE.search(reference.name)
    ):
        return False
    near = passage.text[max(reference.start - 60, 0) : reference.end + 30]
    if holds_any(near.lower(), _SIGNS_OF_STARTING):
        return True
    is_listed = reference.form != "bare" and passage.kind in ("item", "row") and passage.parent >= 0
    return is_listed and bool(_OF_AGENTS.search(passages[passage.parent].text[-_REACH:]))


def evidence_of(use: Use) -> Evidence:
    reference = use.reference
    if reference.form == "field":
        return "frontmatter"
    if reference.form in ("syntax", "at"):
        return "syntax"
    if ":" in reference.name:
        return "prefixed"
    return "marked" if _is_marked(use) else "prose"


def is_in_a_program(use: Use) -> bool:
    """A program or a configuration file may call parts of some other system. A call that is only set apart does not."""
    if use.passage.kind != "code" or "subagent_type" in use.passage.text[: use.reference.start].lstrip()[:30]:
        return False
    return use.setting.language not in (*PROSE_LANGUAGES, "json") or use.setting.opening.startswith(("#", "//"))


def sounds_like_role(name: str) -> bool:
    return bool(_ROLE.search(name))


def is_hedged(use: Use) -> bool:
    """Its author knows that the target may be absent."""
    sentence = " ".join((*use.sentence.before, *use.sentence.after))
    if _HEDGE.search(sentence) or any(map(_NOT_YET.search, use.setting.headings)):
        return True
    return any(map(_IF_INSTALLED.search, (use.sentence.earlier, *use.setting.leads, *use.setting.headings)))


def way_of_calling(use: Use) -> tuple[Wanted, Route]:
    """A name in backticks or with a prefix is handed to a named tool as it stands, unless parameters follow."""
    reference = use.reference
    wanted, form = reference.wanted, reference.form
    if form == "field":
        return wanted, "fork" if wanted == "agent" else "preload"
    if form == "syntax" and not use.passage.text.startswith(("USE", "INVOKE"), reference.start - reference.sigil):
        return wanted, "agent-tool" if wanted == "agent" else "skill-tool"
    if form == "at" and wanted == "agent":
        return wanted, "agent-tool"
    if (form == "prefixed" or (form == "code" and use.sentence.after[-1:] != [":"])) and (tool := _tool_named(use)):
        if tool == "skill" and wanted != "agent":
            return wanted or "skill", "skill-tool"
        if tool != "skill" and wanted in ("", "agent"):
            return "agent", "agent-tool"
    return wanted, "slash" if form == "slash" else "read" if form == "path" else "prose"


def hands_over_prompt(use: Use) -> bool:
    """A file is called a prompt, by its name or by the sentence, where an agent is being started."""
    name, at, head = use.reference.name, use.reference.start, " ".join(use.sentence.before)
    if _PROMPT_NAME.search(name):
        nearby = (use.passage.text[max(at - _REACH, 0) : at + _REACH], *use.setting.headings[:1])
        return bool(_AS_PROMPT.search(head)) or any(map(_STARTS_AGENT.search, nearby))
    return bool(
        _STARTS_AGENT.search(head) and (_AS_PROMPT.search(head) or name.endswith(("er.md", "or.md", "agent.md")))
    )


def _tool_named(use: Use) -> str:
    match = _TOOL_BEFORE.search(" ".join(use.sentence.before[-6:])) or _TOOL_AFTER.match(" ".join(use.sentence.after))
    return match[1] if match else ""


def _is_marked(use: Use) -> bool:
    reference, verb = use.reference, use.sentence.verb
    if reference.form == "path":
        return bool(_SKILL_OF_THE_PLUGIN.fullmatch(reference.name))
    if not verb or not use.is_governed:
        return (reference.labelled or reference.is_compound) if reference.form == "slash" else _is_on_a_roster(use)
    word = "".join(use.sentence.before[verb.at : verb.at + 1]).removeprefix("auto-").removeprefix("re-")
    if reference.form == "slash":
        return reference.labelled or reference.is_compound or word in ("run", "rerun", "invoke", "execute")
    is_component = reference.labelled or bool(_tool_named(use) and (reference.form == "code" or verb.kind == "start"))
    starts_one = word in ("spawn", "delegate", "invoke", "dispatch") and (verb.reach == "direct") != (
        word == "delegate"
    )
    is_role = bool(_ROLE.search(reference.name))
    if reference.form == "code":
        return is_component or (starts_one and (_is_slug(reference) or (word == "spawn" and is_role)))
    if not (is_component or (starts_one and is_role)) or not reference.name.islower() or reference.form == "words":
        return False
    # "The read-only agent" and "a fact-finding agent" describe an agent without naming one.
    is_one = _INDEFINITE.isdisjoint(use.sentence.before[verb.at :]) and not "".join(use.sentence.after[:1]).endswith(
        "s"
    )
    is_name = reference.form == "bold" or (reference.is_compound and (is_one or is_role))
    is_gloss = use.sentence.before[-1:] == ["("] and reference.form == "bare" and not is_role
    return is_name and not is_gloss and not _ADJECTIVE.search(reference.name)


def _is_slug(reference: Reference) -> bool:
    return reference.is_compound and reference.name.islower()


def _is_on_a_roster(use: Use) -> bool:
    """A name in backticks or bold that opens an entry, in a list or column that is said to hold agents."""
    reference, before = use.reference, use.sentence.before
    if reference.form not in ("code", "bold") or not (
        _is_slug(reference) or (reference.form == "code" and _ROLE.search(reference.name))
    ):
        return False
    if reference.labelled or before:
        return reference.labelled
    if use.setting.header:
        title = words_of(use.column_title)
        return bool(_OF_AGENTS.search(" ".join(title))) or "kind" in map(CLASSES.get, title)
    return any(_OF_AGENTS.search(" ".join(last_sentence(lead))) for lead in use.setting.leads[:1])
