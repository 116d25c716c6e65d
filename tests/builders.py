"""Small real plugins for tests."""

import json

from tuiapp.core.discovery.locate import locate
from tuiapp.core.workspace import Workspace


def write(root, files):
    """Write text, bytes or (as JSON) other data at each path."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


def page(name, body="Do the work.\n", **fields):
    """A skill, agent or command whose body starts on line 5, or one later for each further field."""
    fields = {"name": name, "description": f"Handles {name}.", **fields}
    lines = "".join(f"{key.replace('_', '-')}: {value}\n" for key, value in fields.items())
    return f"---\n{lines}---\n{body}"


def plugin(root, files, name="kit", **manifest):
    return write(root, {".claude-plugin/plugin.json": {"name": name, **manifest}, **files})


def load(path, **settings):
    return Workspace(locate(path), settings).load()


def on_disk(root):
    """Every path with its mode and content."""
    return {
        each.relative_to(root).as_posix(): (each.lstat().st_mode, each.is_file() and each.read_bytes())
        for each in root.rglob("*")
    }
