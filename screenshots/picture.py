"""One picture of the real app.

python -m screenshots.picture PATH OUT.png 160x45 dark [KEY | type:TEXT | wait:TEXT]...
"""

import asyncio
import re
import sys
from pathlib import Path

import resvg_py

from tests.driving import explorer, until


async def take(path, out, size, theme, steps, usage=None):
    async with explorer(Path(path), size, theme, usage) as pilot:
        for step in steps:
            verb, _, text = step.partition(":")
            if verb == "wait":
                await until(pilot, text)
            else:
                await pilot.press(*(text if verb == "type" else [step]))
                await pilot.pause()
        await pilot.pause(0.2)
        svg = pilot.app.export_screenshot(title="skillscape")
    svg = (
        re.sub(r"@font-face\s*\{[^}]*\}", "", svg)
        .replace("Fira Code", "DejaVu Sans Mono")
        .replace("arial", "DejaVu Sans")
    )
    Path(out).write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg)))


if __name__ == "__main__":
    path, out, size, theme, *steps = sys.argv[1:]
    asyncio.run(take(path, out, tuple(map(int, size.split("x"))), theme, steps))
