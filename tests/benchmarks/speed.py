"""Speed and memory, beside agnix: python -m tests.benchmarks.speed CORPUS [check] [growth] [explorer]

CORPUS holds a checkout of wshobson/agents, in a folder with that word in its name. It needs Linux, git, and `agnix` on
the PATH. `docs/performance.md` gives the method.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.terminal import Terminal
from tests.builders import page, plugin, write

SKILLSCAPE = str(Path(sys.executable).with_name("skillscape"))
RUNS = 5
SAVES = 300
NEW_COMPONENTS = 8
LONG_SKILL = "zz-long"
REPAINTED = 0.001
"""A key that seems to take fewer seconds changed nothing on screen, and is not counted."""


def environment(scratch):
    """A new, empty home, and so an empty cache."""
    kept = {name: os.environ[name] for name in ("PATH", "LANG") if name in os.environ}
    return {**kept, "HOME": tempfile.mkdtemp(dir=scratch)}


def copies(source, target, count):
    """Every Markdown file of each copy differs, so that a cache keyed by content gains nothing from the copying."""
    for number in range(count):
        copy = shutil.copytree(
            source,
            target / f"copy{number}" if count > 1 else target,
            symlinks=True,
            ignore=shutil.ignore_patterns(".git"),
        )
        for path in copy.rglob("*.md") if number else ():
            if not path.is_symlink():
                path.write_bytes(path.read_bytes() + f"\nCopy {number}.\n".encode())
    return target


def seconds(command, folder, env):
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    assert done.returncode in (0, 1), f"{command} exited {done.returncode}"
    return time.perf_counter() - start


def medians(commands, root, scratch, runs=RUNS):
    """The commands run in turn, and share a home that is new for each round."""
    rounds = []
    for _ in range(runs):
        env = environment(scratch)
        rounds.append([seconds(command, root, env) for command in commands])
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def measure_check(name, root, scratch, runs):
    agnix, cold, warm = medians((["agnix", "."], [SKILLSCAPE, "check"], [SKILLSCAPE, "check"]), root, scratch, runs)
    print(
        f"check, {name}: agnix {agnix:.2f} s; "
        f"nothing cached {cold:.2f} s ({cold / agnix:.2f}x); unchanged {warm:.2f} s ({warm / agnix:.2f}x)"
    )


def measure_against(root, scratch):
    """Since the commit, ten skills were edited and an agent was removed."""
    git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *arguments], cwd=root, env=environment(scratch), check=True)
    for path in sorted(root.glob("plugins/*/skills/*/SKILL.md"))[::10][:10]:
        path.write_bytes(path.read_bytes() + b"\nThen tell the user.\n")
    min(root.glob("plugins/*/agents/*.md")).unlink()
    commands = [[SKILLSCAPE, *words.split()] for words in ("check", "check --against HEAD", "diff --against HEAD")]
    check, against, diff = medians(commands * 2, root, scratch, 3)[3:]
    print(
        f"second runs, one copy: check {check:.2f} s; "
        f"check --against {against:.2f} s ({against / check:.1f}x); diff {diff:.2f} s ({diff / check:.1f}x)"
    )


def measure_growth(scratch):
    def starts(name):
        return f'Task(subagent_type="kit:{name}")\n\n'

    cases = {
        "callers of one agent": lambda numbers: {f"w-{n}": starts("hub") for n in numbers},
        "missing names, one in each agent": lambda numbers: {f"w-{n}": starts(f"absent-{n}") for n in numbers},
        "missing names, all in one agent": lambda numbers: {"w": "".join(starts(f"absent-{n}") for n in numbers)},
    }
    for case, bodies in cases.items():
        times = []
        for count in (1, 300, 3000):
            agents = {"hub": "Do the work.\n", **bodies(range(count))}
            files = {f"agents/{name}.md": page(name, body) for name, body in agents.items()}
            root = plugin(Path(tempfile.mkdtemp(dir=scratch)), files)
            times += medians([[SKILLSCAPE, "analyze", "--format", "json"]], root, scratch, 3)
        least, few, many = times
        print(f"{case}: 1, 300 and 3,000 take {least:.2f}, {few:.2f} and {many:.2f} s")


def spread(times):
    return f"median {statistics.median(times) * 1000:.0f} ms, p95 {statistics.quantiles(times, n=20)[-1] * 1000:.0f} ms"


def measure_start(name, root, scratch):
    trees = []
    for _ in range(RUNS):
        with Terminal([SKILLSCAPE, str(root)], environment(scratch)) as terminal:
            trees.append(terminal.wait_for("▸") - terminal.started)
            for parser in terminal.usage.children():
                parser.kill()
    print(f"{name}: tree on screen {statistics.median(trees):.2f} s")


def measure_keys(terminal, name):
    """Each kind of key, and then all together. A tab is visited before its keys are timed."""
    first = dict(zip("234561", map(terminal.press, "234561"), strict=True))
    print(
        f"{name}: open the diagram {first['2'] * 1000:.0f} ms; slowest first visit {max(first.values()) * 1000:.0f} ms"
    )
    kinds = {
        kind: [] for kind in ("move in the tree", "move in a view", "change tab", "move, long", "change tab, long")
    }
    for tab in "123456":
        terminal.press(tab)
        kinds["move in the tree"] += map(terminal.press, "jjjkkk")
        terminal.press("\t")
        kinds["move in a view"] += map(terminal.press, "jjkk")
        terminal.press("\x1b[Z")
    kinds["change tab"] += map(terminal.press, "123456" * 3)
    terminal.go_to(LONG_SKILL)
    for tab in "234561":
        terminal.press(tab)
        kinds["move, long"] += map(terminal.press, "jjkk")
    kinds["change tab, long"] += map(terminal.press, "234561" * 3)
    kinds["any key"] = [each for times in kinds.values() for each in times]
    for kind, times in kinds.items():
        print(f"{name}: {kind}: {spread([each for each in times if each > REPAINTED])}")
    for key in ("\x1b", "\x1b", "1"):
        terminal.press(key)


def measure_saves(terminal, name, skill):
    terminal.go_to(skill.parent.name)
    text, times, sizes = skill.read_text(), [], []
    for number in range(SAVES):
        start = time.perf_counter()
        skill.write_text(text.replace("Marker", f"Mark{number}x"))
        times.append(terminal.wait_for(f"Mark{number}x") - start)
        terminal.settle(first=0.01) if number % 100 == 99 else None
        sizes.append(terminal.megabytes())
    print(f"{name}: save to screen {spread(times)}")
    print(
        f"{name}: memory {sizes[99]:.0f} MB after 100 saves, {sizes[-1]:.0f} MB after {SAVES}, "
        f"peak {terminal.peak_megabytes():.0f} MB"
    )


def measure_new_components(terminal, name, skills):
    """Each is timed until the status line names it. A rename moves the folder and changes the name."""
    added, renamed = [], []
    for number in range(NEW_COMPONENTS):
        old, new = f"zz-added{number}", f"zz-renamed{number}"
        start = time.perf_counter()
        write(skills, {f"{old}/SKILL.md": page(old)})
        added.append(terminal.wait_for(old) - start)
        terminal.settle(first=0.6)
        start = time.perf_counter()
        write((skills / old).rename(skills / new), {"SKILL.md": page(new)})
        renamed.append(terminal.wait_for(new) - start)
        terminal.settle(first=0.6)
    for kind, times in (("add", added), ("rename", renamed)):
        print(f"{name}: {kind} a component: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


def measure_explorer(name, root, scratch):
    measure_start(name, root, scratch)
    skills = max(root.rglob("skills"), key=lambda folder: len(list(folder.glob("*/SKILL.md"))))
    step = (
        "## Step {}: Work\n"
        + "If the `check` fails, read the log and tell the user what it says about the cause.\n" * 39
    )
    files = {
        f"{LONG_SKILL}/SKILL.md": page(LONG_SKILL, "".join(step.format(number) for number in range(1, 101))),
        "zz-saved/SKILL.md": page("zz-saved", "## Step 1: Marker\n" + "".join(step.format(n) for n in range(2, 7))),
    }
    write(skills, files)
    with Terminal([SKILLSCAPE, str(root)], environment(scratch)) as terminal:
        print(f"{name}: analysis done {terminal.wait_for('watching') - terminal.started:.1f} s, nothing cached")
        time.sleep(3)
        terminal.settle()
        before = terminal.cpu_seconds()
        time.sleep(5)
        print(f"{name}: idle CPU {(terminal.cpu_seconds() - before) / 5:.1%}")
        measure_keys(terminal, name)
        measure_new_components(terminal, name, skills)
        measure_saves(terminal, name, skills / "zz-saved/SKILL.md")


def main(corpus, *parts):
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        source = next(Path(corpus).glob("*wshobson*"))
        roots = {"one copy": copies(source, scratch / "one", 1), "ten copies": copies(source, scratch / "ten", 10)}
        if not parts or "check" in parts:
            print(f"--help: {medians([[SKILLSCAPE, '--help']], scratch, scratch)[0] * 1000:.0f} ms")
            measure_check("one copy", roots["one copy"], scratch, 9)
            measure_check("ten copies", roots["ten copies"], scratch, 3)
            measure_against(copies(source, scratch / "history", 1), scratch)
        if not parts or "growth" in parts:
            measure_growth(scratch)
        if not parts or "explorer" in parts:
            for name, root in roots.items():
                measure_explorer(name, root, scratch)


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
