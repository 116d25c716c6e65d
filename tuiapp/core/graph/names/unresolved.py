"""What an explicit call means when no component has its name."""

import re

from tuiapp.core import host
from tuiapp.core.graph.names.index import fold
from tuiapp.core.graph.words import word_set

_BUILT_IN_AGENTS = frozenset(map(fold, host.BUILT_IN_AGENTS)) | {"bash", "output-style-setup"}
_BUILT_IN_COMMANDS = word_set(
    """add-dir agents batch branch btw bug chrome claude-api clear code-review color compact config context copy
    cost debug desktop diff doctor effort exit export fast feedback fewer-permission-prompts fork goal help
    hooks ide init insights install-github-app keybindings keybindings-help login logout loop mcp memory
    model output-style permissions plan plugin plugins pr-comments release-notes reload-plugins
    remote-control rename resume review rewind run sandbox schedule security-review simplify skills stats
    status statusline tasks terminal-setup theme todos update-config upgrade usage verify vim voice"""
)
_TEMPLATED = re.compile(r"[${<\[]|[a-z][:-][A-Z]{3,}$")
_PLACEHOLDER = re.compile(
    r"(?:^|:)(?:(?:my|your|some|other|another|example|sample)-[\w-]+|foo|bar|baz|x+|y|z|[a-c]|name|type|string|str|"
    r"null|none|true|false|(?:(?:sub-?)?agent|skill|command|plugin)(?:-(?:name|type|id|[a-cx-z\d]))?)$"
)
_CONSTANT = re.compile(r"[A-Z_]+|[a-z]+(?:_[a-z]+)*_(?:name|type|id)")


def is_built_in(name: str, *, agent: bool) -> bool:
    return fold(name) in (_BUILT_IN_AGENTS if agent else _BUILT_IN_COMMANDS)


def is_templated(name: str) -> bool:
    """Such as `handler-${kind}`, `<agent>` or a variable."""
    return bool(_TEMPLATED.search(name) or _CONSTANT.fullmatch(name))


def is_placeholder(name: str) -> bool:
    """Such as `my-agent` or `plugin:skill-name`."""
    return bool(_PLACEHOLDER.search(fold(name)))
