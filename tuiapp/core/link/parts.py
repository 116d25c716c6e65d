"""Components for a plugin's parts and a project's instruction files."""

from collections import Counter
from collections.abc import Iterator

from tuiapp.core.base.text import one_line, printable
from tuiapp.core.base.tokens import estimate_tokens
from tuiapp.core.model.component import Component
from tuiapp.core.model.data import Frontmatter
from tuiapp.core.model.facts import Facts
from tuiapp.core.model.layout import Instruction, Plugin


def part_components(plugin: Plugin, tokenizer: str) -> Iterator[Component]:
    seen: Counter[str] = Counter()
    for part in plugin.parts:
        name, frontmatter = printable(one_line(part.name)), Frontmatter("ok", part.fields)
        key = part.path if part.body is not None else f"{part.path}#{part.kind} {name}"
        seen[key] += 1
        host_name = name if part.body is None else plugin.prefix + name
        is_style = part.kind == "output-style"
        is_forced = bool(plugin.prefix and frontmatter.flag("force-for-plugin"))
        is_chosen = plugin.host_settings.output_style.casefold() in (name.casefold(), host_name.casefold())
        yield Component(
            id=key if seen[key] == 1 else f"{key}#{seen[key]}",
            kind=part.kind,
            name=name,
            host_name=host_name,
            path=part.path,
            line=part.line,
            plugin=plugin.id,
            description=one_line(part.description),
            frontmatter=frontmatter,
            obstacle=part.obstacle or plugin.obstacle,
            # A script runs outside the context.
            facts=Facts(
                lines=len((part.body or "").splitlines()),
                tokens=estimate_tokens(part.body or "", tokenizer) if is_style else 0,
            ),
            description_limit=plugin.host_settings.description_characters,
            always_on=is_style and (is_forced or is_chosen),
        )


def instruction_component(instruction: Instruction) -> Component:
    name = printable(instruction.path.removeprefix("../").removeprefix(f"{instruction.plugin}/"))
    return Component(
        id=f"{instruction.path}#instructions",
        kind="instructions",
        name=name,
        host_name=name,
        path=instruction.path,
        plugin=instruction.plugin,
        description="Loads at the start." if instruction.always else "Loads once a file that it covers is touched.",
        obstacle=instruction.obstacle,
        facts=Facts(lines=instruction.lines, tokens=instruction.tokens),
        always_on=instruction.always,
    )
