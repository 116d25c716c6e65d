"""How soon the real language server answers, and whether its memory grows.

python -m tests.benchmarks.lsp PATH [EDITS]

Nothing under PATH is written. Each time is from sending a message to reading its answer, with no debounce. The CPU
time is the server's, as a mean.
"""

import json
import random
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import psutil

from tests.builders import load

COMMAND = [sys.executable, "-m", "tuiapp", "lsp"]


class Client:
    def __init__(self, root):
        self.root, self.count, self.texts = root, 0, {}
        self.server = subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.process = psutil.Process(self.server.pid)
        self.times = defaultdict(list)
        options = {"debounceMs": 0}
        self.ask("initialize", processId=None, rootUri=root.as_uri(), capabilities={}, initializationOptions=options)
        self.send(method="initialized", params={})
        self.ask("workspace/symbol", query="~")

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def wait(self, is_answer):
        while True:
            size = int(self.server.stdout.readline().split()[1])
            while self.server.stdout.readline().strip():
                pass
            if is_answer(message := json.loads(self.server.stdout.read(size))):
                return message

    def ask(self, method, **params):
        self.count += 1
        self.send(id=self.count, method=method, params=params or None)
        return self.wait(lambda each: each.get("id") == self.count)["result"]

    def type(self, path, text):
        self.count += 1
        document = {"uri": (self.root / path).as_uri(), "version": self.count}
        if path in self.texts:
            params = {"textDocument": document, "contentChanges": [{"text": text}]}
        else:
            params = {"textDocument": document | {"languageId": "", "text": text}}
        self.send(method=f"textDocument/did{'Change' if path in self.texts else 'Open'}", params=params)
        self.texts[path] = text
        self.wait(lambda each: each.get("params", {}).get("version") == self.count)

    def timed(self, name, action, *arguments, **params):
        cpu, start = sum(self.process.cpu_times()[:2]), time.perf_counter()
        result = action(*arguments, **params)
        self.times[name].append((time.perf_counter() - start, sum(self.process.cpu_times()[:2]) - cpu))
        return result

    def megabytes(self):
        return self.process.memory_info().rss / 2**20


def main(root, edits):
    snapshot, choose = load(root), random.Random(1)
    calls = [each for each in snapshot.invocations if each.target in snapshot.components and each.source == each.caller]
    calls = choose.sample(calls, min(20, len(calls)))
    agents = choose.sample([each for each in snapshot.components.values() if each.kind == "agent"], 5)
    manifest = next(each.manifest.path for each in snapshot.plugins.values() if each.manifest)
    client = Client(root)
    saved = {
        path: (root / path).read_text() for path in (manifest, *(c.source for c in calls), *(a.path for a in agents))
    }
    for path, text in saved.items():
        client.type(path, text)
    memory, answered = [], 0
    for number in range(edits):
        if number % 10 == 0:
            path = choose.choice(agents).path
            client.timed("keystroke in a name", client.type, path, saved[path].replace("name: ", f"name: n{number}", 1))
        elif number % 20 == 5:
            client.timed("keystroke in a manifest", client.type, manifest, saved[manifest] + " " * number)
        else:
            call = choose.choice(calls)
            client.timed("keystroke in a body", client.type, call.source, f"{saved[call.source]}\nWord {number}.\n")
            position = {"line": call.line - 1, "character": call.span.column}
            document, question = (
                {"uri": (root / call.source).as_uri()},
                ("definition", "hover", "completion")[number % 3],
            )
            answer = client.timed(
                question, client.ask, f"textDocument/{question}", textDocument=document, position=position
            )
            answered += bool(answer)
        if (number + 1) % (edits // 10) == 0:
            memory.append(client.megabytes())
    client.ask("shutdown")
    client.send(method="exit")
    client.server.wait()
    print(f"{len(snapshot.components)} components; {answered} questions had an answer")
    for name, times in sorted(client.times.items()):
        wall, cpu = ([1000 * each for each in column] for column in zip(*times, strict=True))
        slow, usual = statistics.quantiles(wall, n=20)[-1], statistics.median(wall)
        print(f"{name} ({len(wall)}): median {usual:.1f} ms, 95% {slow:.1f} ms, CPU {statistics.mean(cpu):.1f} ms")
    print(f"memory after each {edits // 10} edits, in MB: {' '.join(f'{each:.0f}' for each in memory)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 1000)
