"""A gap query over 2,000 skills, once loaded.

python -m tests.benchmarks.gaps [CORPUS]

The skills under CORPUS are repeated until there are 2,000. Without it they are generated.
"""

import gc
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

from tests.builders import load, page, write
from tuiapp.features.gaps.library import Library
from tuiapp.features.gaps.search import search
from tuiapp.features.gaps.survey import advise, survey
from tuiapp.features.gaps.vocabulary import load_vocabulary

SKILLS = 2_000
TARGET_MS = 50
TASKS = (
    "Kotlin SDK for Twilio",
    "deploy a go api to k8s and monitor it with prometheus",
    "write unit tests for a python cli library that uses postgres, docker and git",
    "port our C and R code to a TypeScript plugin for Figma, and review the error handling",
    "my kuberentes pods keep crashing after the security audit",
)


def generated(root):
    chance = random.Random(1)
    names = [keyword.name for keyword in load_vocabulary().keywords]
    filler = [
        "API",
        "testing",
        "CLI",
        "Python",
        "Go",
        "review",
        "error",
        "security",
        *(f"word{n}x" for n in range(2000)),
    ]

    def words(count):
        return " ".join(chance.choice(chance.choice([names, filler, filler[:40]])) for _ in range(count))

    def skill(number):
        body = "".join(f"## {words(3)}\n\nText.\n\n" for _ in range(25))
        return page(f"{chance.choice(names)}-{number}", body, description=f"Use for {words(35)}")

    return write(root, {f"skills/s{number}/SKILL.md": skill(number) for number in range(200)})


def repeated(snapshot):
    skills = [each for each in snapshot.focused if each.kind == "skill"]
    copies = (replace(skills[number % len(skills)], id=str(number)) for number in range(SKILLS))
    return replace(snapshot, components={each.id: each for each in copies})


def milliseconds(work):
    start = time.process_time()
    result = work()
    return (time.process_time() - start) * 1000, result


def measure(root):
    snapshot, vocabulary = repeated(load(root)), load_vocabulary()
    indexing, library = milliseconds(lambda: Library([snapshot], vocabulary))
    print(f"{len(library.skills):,} skills, CPU time\nindex: {indexing:.0f} ms")
    first = []
    for task in TASKS:
        library = Library([snapshot], vocabulary, library)  # forgets the scores of earlier queries
        gc.collect()  # the library that was just dropped is no part of the query
        first.append(milliseconds(lambda task=task, library=library: search(task, library))[0])
    print(f"first query: median {statistics.median(first):.1f} ms, worst {max(first):.1f} ms (target {TARGET_MS})")
    prefixes = [task[:end] for task in TASKS for end in range(1, len(task) + 1)]
    keys = [milliseconds(lambda text=text: search(text, library))[0] for text in prefixes]
    print(f"as typed, {len(keys)} keys: median {statistics.median(keys):.1f} ms, worst {max(keys):.1f} ms")
    listed = [search(task, library).listed_skills for task in TASKS]
    advice = max(milliseconds(lambda skills=skills: advise(skills, library, lambda _: ()))[0] for skills in listed)
    print(f"advice on the listed skills: worst {advice:.1f} ms")
    print(f"index again after a save: {milliseconds(lambda: Library([snapshot], vocabulary, library))[0]:.0f} ms")
    print(f"survey without a task: {milliseconds(lambda: survey(library, lambda _: ()))[0]:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(sys.argv[1]) if len(sys.argv) > 1 else generated(Path(scratch)))
