"""The real command on a real pseudo-terminal."""

import os
import pty
import select
import signal
import subprocess
import sys
import termios

import pytest

LEAVE_ALTERNATE_SCREEN = b"\x1b[?1049l"


def read_until(terminal, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([terminal], [], [], 30)[0], f"never saw {wanted}"
        seen += os.read(terminal, 1 << 16)


@pytest.mark.parametrize("how", [b"q", b"q2", b"\x03", signal.SIGTERM])
def test_the_terminal_is_restored(sample, how):
    outer, inner = pty.openpty()
    termios.tcsetwinsize(inner, (24, 80))
    before = termios.tcgetattr(inner)
    command = [sys.executable, "-m", "tuiapp", sample]
    with subprocess.Popen(command, stdin=inner, stdout=inner, stderr=inner, start_new_session=True) as process:
        try:
            read_until(outer, b"watching")
            os.write(outer, how) if isinstance(how, bytes) else process.send_signal(how)
            read_until(outer, LEAVE_ALTERNATE_SCREEN)
            assert process.wait(30) == 0
            assert termios.tcgetattr(inner) == before
        finally:
            process.kill()
            os.close(outer)
            os.close(inner)
