"""What the names of folders say about the files in them."""

import re

_TEST_DATA = frozenset({"fixtures", "__fixtures__", "testdata", "test-data", "test-fixtures", "tests", "__tests__"})
_SAMPLE_FOLDERS = _TEST_DATA | frozenset(
    {"assets", "docs", "evals", "example", "examples", "references", "samples", "template", "templates"}
    | {"test", "dist", "build", "vendor"}
)
_RETIRING = "archives?|archived|attic|bak|deprecated|disabled|graveyard|inactive|obsolete|old|removed"
_RETIRED = re.compile(
    rf"[_.~]*(?:z+[-_])?(?:(?:skills|agents|commands)[-_.])?(?:{_RETIRING}|retired|superseded|trash|unused)"
    r"(?:[-_.](?:skills|agents|commands|v?\d[\d._-]*))?_*",
    re.IGNORECASE,
)
_MAY_BE_RETIRED = re.compile(r"legacy|backups", re.IGNORECASE)
"""These name a subject too."""
_SHARED = re.compile(
    r"_.*|shared|common|includes?|partials?|fragments?|snippets?|lib|data|config|schemas?|resources", re.IGNORECASE
)


def way_to(path: str, base: str) -> list[str]:
    """The folders between `base` and the file or folder at `path`."""
    return [] if path == base else path.removeprefix(f"{base}/").split("/")[:-1]


def is_sample(path: str, base: str) -> bool:
    """Whether the way from `base` passes a folder that holds examples, test data or eval runs."""
    return any(name in _SAMPLE_FOLDERS or name.endswith("-workspace") for name in way_to(path, base))


def is_test_data(path: str, base: str) -> bool:
    return any(name in _TEST_DATA or name.endswith("-workspace") for name in way_to(path, base))


def retiring_folder(path: str, base: str, is_hidden: bool) -> str:
    """The folder on the way that marks what it holds as no longer in use.

    Where the folder hides a file from the host, a weaker name is enough, and so is a leading underscore.
    """
    for name in way_to(path, base):
        if _RETIRED.fullmatch(name) or (is_hidden and (name.startswith("_") or _MAY_BE_RETIRED.fullmatch(name))):
            return name
    return ""


def is_shared_material(path: str, base: str) -> bool:
    """Whether its folder, or a leading underscore, says that the file is there for others to read."""
    named_so = path.rpartition("/")[2].startswith("_") or any(map(_SHARED.fullmatch, way_to(path, base)))
    return named_so or is_sample(path, base)
