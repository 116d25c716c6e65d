"""The real explorer on a pseudo-terminal, timed by the bytes that it writes."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time

import psutil

QUIET_SECONDS = 0.12


class Terminal:
    def __init__(self, command, env, size=(160, 45)):
        self._fd, inner = pty.openpty()
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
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
