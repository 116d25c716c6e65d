"""The actions on a screen, read from the bindings. The palette and the help both list them.

A binding's `description` is its word in the key bar, and its `tooltip` is its title in the palette and the help.
A binding that only moves the cursor or the focus has no tooltip.
"""

from collections.abc import Iterator

from msgspec import Struct
from textual.binding import Binding
from textual.dom import DOMNode
from textual.widget import Widget


class Command(Struct, frozen=True):
    node: DOMNode
    binding: Binding

    @property
    def first_key(self) -> str:
        return self.node.app.get_key_display(next(iter(Binding.make_bindings([self.binding]))))

    async def run(self) -> None:
        await self.node.app.run_action(self.binding.action, self.node)


def commands_of(node: DOMNode) -> Iterator[Command]:
    """The node's own actions that can run now."""
    for owner in type(node).__mro__:
        for binding in vars(owner).get("BINDINGS", ()) if owner.__module__.startswith("tuiapp.") else ():
            if binding.tooltip and node.check_action(binding.action.partition("(")[0], ()):
                yield Command(node, binding)


def commands_within(widget: Widget) -> Iterator[Command]:
    """The actions of a widget and of all that it shows, wherever the focus is."""
    for child in widget.children:
        if child.display:
            yield from commands_within(child)
    yield from commands_of(widget)
