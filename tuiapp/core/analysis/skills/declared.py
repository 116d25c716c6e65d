"""What a skill's frontmatter declares, held against its body and its folder."""

import posixpath
import re
from typing import Literal

from msgspec import Struct

from tuiapp.core.link.phases import LEGACY_FILE
from tuiapp.core.model.component import Component
from tuiapp.core.model.data import Node

_FOLDER_VARIABLE = re.compile(r"^(?:\$\{?CLAUDE_SKILL_DIR\}?|\{baseDir\})/")


class Declared(Struct, frozen=True, kw_only=True, gc=False):
    name: str
    description: str
    allowed_tools: tuple[str, ...]
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    inputs_defined: bool
    outputs_defined: bool
    workflows_declared: tuple[str, ...]
    """From the skill's folder."""


class IoCompleteness(Struct, frozen=True, kw_only=True, gc=False):
    inputs_defined: bool
    outputs_defined: bool
    input_count: int
    output_count: int
    suggested_inputs: tuple[str, ...]


class WorkflowConsistency(Struct, frozen=True, kw_only=True, gc=False):
    declared_count: int
    actual_count: int
    missing: tuple[str, ...]
    undeclared: tuple[str, ...]


def layout_of(file: str) -> Literal["legacy", "modern"]:
    return "legacy" if file == LEGACY_FILE else "modern"


def read_declared(component: Component) -> Declared:
    fields = component.frontmatter
    inputs, outputs = _names(fields.get("inputs"), "name"), _names(fields.get("outputs"), "name")
    workflows = (_workflow_path(name, component) for name in _names(fields.get("workflows"), "path", "file", "name"))
    return Declared(
        name=fields.text("name") or component.name,
        description=fields.text("description"),
        allowed_tools=fields.entries("allowed-tools", spaces=True),
        inputs=inputs,
        outputs=outputs,
        inputs_defined=bool(inputs),
        outputs_defined=bool(outputs),
        workflows_declared=tuple(dict.fromkeys(workflows)),
    )


def io_completeness(component: Component, declared: Declared) -> IoCompleteness:
    known = {*declared.inputs, *declared.outputs, *component.frontmatter.entries("arguments", spaces=True)}
    read = dict.fromkeys(variable.name for phase in component.phases for variable in phase.unassigned)
    return IoCompleteness(
        inputs_defined=declared.inputs_defined,
        outputs_defined=declared.outputs_defined,
        input_count=len(declared.inputs),
        output_count=len(declared.outputs),
        suggested_inputs=tuple(name for name in read if name not in known),
    )


def workflow_consistency(component: Component, declared: Declared) -> WorkflowConsistency:
    files = declared.workflows_declared
    return WorkflowConsistency(
        declared_count=len(files),
        actual_count=len(component.workflows),
        missing=tuple(file for file in files if file not in component.workflows),
        undeclared=tuple(file for file in component.workflows if file not in files),
    )


def _names(node: Node, *keys: str) -> tuple[str, ...]:
    """The entries of a map, a list or a text with commas. An entry that is a map is named by one of `keys`."""
    if isinstance(node.value, dict):
        values = node.mapping.items()
        return tuple(value.text if value.text.endswith((".yaml", ".yml")) else key for key, value in values)
    if isinstance(node.value, str):
        return tuple(filter(None, map(str.strip, node.text.split(","))))
    return tuple(filter(None, (_entry_name(entry, keys) for entry in node.items)))


def _entry_name(entry: Node, keys: tuple[str, ...]) -> str:
    named = (entry.get(key).text for key in keys)
    return (entry.text or next(filter(None, named), "") or next(iter(entry.mapping), "")).strip()


def _workflow_path(written: str, component: Component) -> str:
    """Authors write a path from the skill's folder or from the plugin, or just the file's name."""
    path = posixpath.normpath(_FOLDER_VARIABLE.sub("", written.replace("\\", "/")))
    folder = posixpath.basename(component.folder)
    spellings = (
        path,
        f"/{path}".rpartition(f"/{folder}/")[2],
        *(f"workflows/{path}{end}" for end in ("", ".yaml", ".yml")),
    )
    return next((each for each in spellings if each in component.workflows), path)
