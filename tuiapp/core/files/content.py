"""The one place where a user's file becomes text."""

import os
import stat
from pathlib import Path

from tuiapp.core.base import limits
from tuiapp.core.base.errors import PastLimit, Unreadable, cause
from tuiapp.core.base.text import printable


def check_size(size: int, most: int = limits.FILE_BYTES) -> None:
    if size > most:
        raise PastLimit(f"it has {size:,} bytes, and the limit is {most:,}")


def read_bytes(path: Path | str, most: int = limits.FILE_BYTES) -> bytes:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("it is not a regular file")
        check_size(status.st_size, most)
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError as error:
        raise Unreadable(cause(error)) from error


def stamp(path: str) -> tuple[int, ...]:
    """The size, and whatever else changes when a file or folder does."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return (0,)
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def decode(content: bytes) -> str:
    """Text with `\\n` line ends and no character that could steer a terminal."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Unreadable("it is not UTF-8 text; save it as UTF-8", line) from error
    if "\0" in text:
        raise Unreadable("it holds NUL bytes, so it is binary or not UTF-8; save it as UTF-8")
    return printable(text.replace("\r\n", "\n").replace("\r", "\n"))


def read_text(path: Path | str) -> str:
    """Raises `Unreadable` with the cause."""
    return decode(read_bytes(path))


def split_lines(text: str) -> list[str]:
    """The lines as an editor numbers them. Raises `PastLimit` for too many, and cuts each at the limit."""
    lines = text.removesuffix("\n").split("\n")
    if len(lines) > limits.FILE_LINES:
        raise PastLimit(f"it has {len(lines):,} lines, and the limit is {limits.FILE_LINES:,}")
    return [line[: limits.LINE_CHARACTERS] for line in lines] if long_lines(text) else lines


def long_lines(text: str) -> tuple[int, ...]:
    """The numbers of the lines that are too long to analyse."""
    lines = text.split("\n") if len(text) > limits.LINE_CHARACTERS else ()
    return tuple(number for number, line in enumerate(lines, 1) if len(line) > limits.LINE_CHARACTERS)
