"""Listing folders on the disk."""

import os
from collections.abc import Callable, Iterator

from msgspec import Struct

from tuiapp.core.base.errors import cause


class Listing(Struct, frozen=True, gc=False):
    """Sorted names. A symlink is a folder if it leads to one, and otherwise a file."""

    files: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    problem: str = ""
    """Why the folder could not be listed."""
    locked: bool = False


def list_folder(folder: str) -> Listing:
    files: list[str] = []
    folders: list[str] = []
    links: list[str] = []
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if is_link := entry.is_symlink():
                    links.append(entry.name)
                is_folder = os.path.isdir(entry.path) if is_link else entry.is_dir()
                (folders if is_folder else files).append(entry.name)
    except OSError as error:
        return Listing(problem=cause(error), locked=isinstance(error, PermissionError))
    return Listing(tuple(sorted(files)), tuple(sorted(folders)), tuple(sorted(links)))


def walk(root: str, enters: Callable[[str], bool] = lambda folder: True) -> Iterator[tuple[str, Listing]]:
    """Each folder as a prefix ("", "a/", "a/b/") with its listing, nearest first. Links are not followed."""
    prefixes = [""]
    for prefix in prefixes:
        listing = list_folder(f"{root}/{prefix}")
        yield prefix, listing
        prefixes += (
            f"{prefix}{name}/" for name in listing.folders if name not in listing.links and enters(prefix + name)
        )
