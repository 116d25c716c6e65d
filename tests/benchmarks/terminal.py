"""The real explorer on a pseudo-terminal, timed by the bytes that it writes."""

import os
import pty
import select
import signal
import subprocess
import termios
import time
from contextlib import suppress

import psutil

QUIET_SECONDS = 0.12


class Terminal:
    def __init__(self, command, env, size=(160, 45)):
        self._fd, inner = pty.openpty()
        termios.tcsetwinsize(inner, (size[1], size[0]))
        self._heard = b""
        self.started = time.perf_counter()
        env = {**env, "TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self.process = subprocess.Popen(
            command, stdin=inner, stdout=inner, stderr=inner, env=env, start_new_session=True
        )
        os.close(inner)
        self.usage = psutil.Process(self.process.pid)

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        self.process.kill()
        self.process.wait()
        os.close(self._fd)

    def wait_for(self, text, patience=120):
        """The time at which the text was written."""
        seen = b""
        while text.encode() not in seen:
            assert select.select([self._fd], [], [], patience)[0], f"never saw {text}"
            seen = seen[-200:] + os.read(self._fd, 1 << 16)
        return time.perf_counter()

    def settle(self, first=QUIET_SECONDS):
        """The time of the last byte before the screen went quiet."""
        last, patience = time.perf_counter(), first
        while select.select([self._fd], [], [], patience)[0]:
            os.read(self._fd, 1 << 16)
            last, patience = time.perf_counter(), QUIET_SECONDS
        return last

    def press(self, keys):
        """Seconds from the keys to the end of the repaint."""
        start = time.perf_counter()
        os.write(self._fd, keys.encode())
        return self.settle(first=0.6) - start

    def type(self, keys, listen):
        """Without waiting for the repaint."""
        with suppress(OSError):  # the program has ended
            os.write(self._fd, keys.encode())
            deadline = time.perf_counter() + listen
            while select.select([self._fd], [], [], max(0, deadline - time.perf_counter()))[0]:
                self._heard = self._heard[-(1 << 20) :] + os.read(self._fd, 1 << 16)

    def resize(self, columns, rows):
        termios.tcsetwinsize(self._fd, (rows, columns))
        self.process.send_signal(signal.SIGWINCH)

    def end(self):
        """Ask it to leave, and give the last of what it wrote."""
        self.type("", listen=1)
        self.process.terminate()
        self.type("", listen=20)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(5)
        return self._heard

    def go_to(self, name):
        for keys in ("\x10", name, "\r"):
            self.press(keys)

    def megabytes(self):
        return self.usage.memory_info().rss / 1e6

    def peak_megabytes(self):
        with open(f"/proc/{self.process.pid}/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6

    def cpu_seconds(self):
        return sum(self.usage.cpu_times()[:2])
