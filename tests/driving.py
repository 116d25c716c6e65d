"""Driving the real explorer, with its real watcher."""

import asyncio
import time
from contextlib import asynccontextmanager

from tuiapp.core.discovery.locate import locate
from tuiapp.core.workspace import Workspace
from tuiapp.ui.app import Skillscape

PATIENCE_SECONDS = 20


@asynccontextmanager
async def explorer(path, size=(160, 45), theme="dark", usage=None):
    """A pilot for the app, once the analysis is complete and saves are followed."""
    workspace = Workspace(locate(path))
    app = Skillscape(workspace, workspace.outline(), theme, usage=usage)
    async with app.run_test(size=size, notifications=True) as pilot:
        await until(pilot, lambda: app.watching)
        yield pilot


async def until(pilot, holds):
    """Wait for something that another thread brings about: a condition, or a text on screen."""
    condition = (lambda: holds in screen_text(pilot)) if isinstance(holds, str) else holds
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"still waiting for {holds!r}:\n{screen_text(pilot)}"
        await asyncio.sleep(0.02)
    await pilot.pause()


def screen_text(pilot):
    """What the user sees."""
    return "\n".join(strip.text for strip in pilot.app.screen._compositor.render_strips())


async def go_to(pilot, name):
    """Select a component through the palette."""
    await pilot.press("ctrl+p", *name, "enter")
    await pilot.pause()
