"""The errors that users see as one line."""


class SkillscapeError(Exception):
    """Wrong usage or unusable input. The message names the cause."""


class Unreadable(SkillscapeError):
    """One file cannot be used. The message leaves out its path, which the caller knows."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


class PastLimit(Unreadable):
    """The file may be sound, but it is past one of our limits."""


def cause(error: OSError) -> str:
    """Such as `permission denied`."""
    return (error.strerror or str(error)).lower()
