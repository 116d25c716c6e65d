"""`skillscape usage` on invented transcripts: python -m tests.benchmarks.usage [MEGABYTES]

A session has 1 MB. Each step in it is a message of two lines, a tool's result and a progress record, with about as
many fields as the host writes. Most results are short, and a few are long.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.transcript_builders import INSTALLED, Session
from tuiapp.demo import SAMPLE
from tuiapp.features.usage.store import TranscriptStore

LINE = '    12→def load(path: str) -> "Thing":  # reads\tone file\n'
COMMON = {
    "parentUuid": "0" * 36,
    "sessionId": "0" * 36,
    "isSidechain": False,
    "userType": "external",
    "version": "2.1.200",
    "gitBranch": "main",
    "slug": "three-plain-words",
}


def session_text():
    chance = random.Random(1)
    session = Session("NUMBER-" + "0" * 24, **COMMON)
    for step in range(96):
        output = LINE * chance.choices([2, 15, 60, 400], [45, 30, 20, 5])[0]
        if step % 24 == 0:
            session.types("release-kit:ship", f"{INSTALLED}/skills/ship").agent("release-kit:planner")
        elif step % 8 == 0:
            session.prompt(LINE * 3)
        session.answer({"type": "thinking", "thinking": LINE * 8, "signature": "s" * 600}, id=f"NUMBER-{step}")
        tool, given = chance.choice(
            [
                ("Read", {"file_path": "/home/user/app/src/load.py"}),
                ("Bash", {"command": "cd /home/user/app && pytest -q tests/test_load.py", "description": "Test"}),
                ("Edit", {"file_path": "/home/user/app/src/load.py", "old_string": LINE * 4, "new_string": LINE * 6}),
            ]
        )
        session.call(tool, given, output, result={"stdout": output}, id=f"NUMBER-{step}")
        session.add("progress", data={"type": "hook_progress", "hookEvent": "PostToolUse", "command": "format.sh"})
    return session.text()


def measure(title, command, size):
    wall = time.perf_counter()
    _pid, status, used = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    cpu, wall = used.ru_utime + used.ru_stime, time.perf_counter() - wall
    rate = f"{size / cpu / 1e6:.0f} MB a CPU second" if size else ""
    print(f"{title:10}{cpu:.2f} s CPU  {wall:.2f} s wall  {used.ru_maxrss / 1024:.0f} MB of memory  {rate}")


def main():
    text = session_text()
    count = round(int(sys.argv[1] if sys.argv[1:] else 1000) * 1e6 / len(text))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HOME=scratch, XDG_CACHE_HOME=f"{scratch}/cache")
        folder = Path(scratch, "transcripts")
        folder.mkdir()
        size = sum((folder / f"{n}.jsonl").write_text(text.replace("NUMBER", f"{n:06}")) for n in range(count))
        print(f"{size / 1e6:,.0f} MB in {count:,} files and {count * text.count(chr(10)):,} lines; the whole command")
        command = [sys.executable, "-m", "tuiapp", "usage", SAMPLE, "--transcripts", folder]
        measure("cold", command, size)
        measure("again", command, 0)
        with (folder / "0.jsonl").open("a") as file:
            added = file.write(Session("more").types("release-kit:ship").text())
        store = TranscriptStore(folder, cached=True)
        store.refresh()
        print(f"after {added} more bytes, a run reads {store.bytes_read}")


if __name__ == "__main__":
    main()
