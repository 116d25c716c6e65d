"""Libraries, targets and child processes for the tests of deploying."""

import json
import os
import signal
import sys
import traceback
from pathlib import Path

from tests.builders import page, write
from tuiapp.features.deploy.install import system
from tuiapp.features.deploy.model.request import Options, Request, Selection
from tuiapp.features.deploy.runs import carry_out, preview

MANIFEST = ".deployment-manifest.json"
_CHANGES = {"os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.chmod", "os.utime", "exchange"}


class Site:
    """A source and a target, side by side."""

    def __init__(self, folder):
        self.source, self.target = folder / "my library", folder / "skills"

    def add(self, *paths, body="Do the work.\n", **fields):
        write(self.source, {f"{path}/SKILL.md": page(path.rpartition("/")[2], body, **fields) for path in paths})
        return self

    def request(self, **options):
        selection = Selection(**{key: options.pop(key) for key in Selection.__struct_fields__ if key in options})
        return Request(self.source, self.target, Options(selection=selection, **options))

    def plan(self, **options):
        return preview(self.request(**options))

    def deploy(self, **options):
        return carry_out(self.request(**options))

    def rollback(self, **options):
        return carry_out(Request(None, self.target, Options(**options)))

    def manifest(self):
        return json.loads((self.target / MANIFEST).read_text())

    def skills(self):
        """Every file in the target but ours, by top folder."""
        names = set(os.listdir(self.target)) - {MANIFEST, ".skillscape"} if self.target.exists() else ()
        return {name: tree(self.target / name) for name in names}

    def text(self, path):
        return (self.target / path).read_bytes().decode()


def tree(root):
    """The content of every file, and the text of every link, at or below a path."""
    if root.is_symlink():
        return {"": os.readlink(root)}
    if not root.is_dir():
        return {"": root.read_bytes()}
    return {f"{each.name}/{path}".rstrip("/"): value for each in root.iterdir() for path, value in tree(each).items()}


def stamps(root):
    """Whatever shows that something below a folder was touched."""
    return {path: ((status := path.lstat()).st_ctime_ns, status.st_ino) for path in (root, *root.rglob("*"))}


def actions(outcome_or_plan):
    return {step.name: step.action for step in getattr(outcome_or_plan, "plan", outcome_or_plan).steps}


def start_child(work):
    """Run `work` in a real process, which exits with the number that it returns."""
    if pid := os.fork():
        return pid
    code = 70
    try:
        code = work() or 0
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(code)


def finish(pid):
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def before_each_change(act):
    """Call `act(number, event)` before each change to the disk. It cannot be undone, so use it in a child."""
    count = 0

    def hook(event, arguments):
        nonlocal count
        if event in _CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            count += 1
            act(count, event)

    def exchange(one, other, real=system.exchange):
        sys.audit("exchange")
        return real(one, other)

    system.exchange = exchange
    sys.dont_write_bytecode = True
    sys.addaudithook(hook)


def killed_at(step, work):
    """Run `work` in a child that gets SIGKILL before its `step`th change. Returns whether it got that far."""

    def child():
        before_each_change(lambda number, _event: number == step and os.kill(os.getpid(), signal.SIGKILL))
        work()

    code = finish(start_child(child))
    assert code in (0, -signal.SIGKILL)
    return code != 0


def append(path: Path, text):
    path.write_text(path.read_text() + text)
