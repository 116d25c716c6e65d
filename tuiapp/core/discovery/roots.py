"""Which folders are plugins or projects, and which other folders belong to each."""

from collections.abc import Iterator
from itertools import islice

from tuiapp.core.discovery.sites import has_frontmatter, is_sample
from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.host.paths import DEFAULT_FILES, MANIFEST, MARKETPLACE, SKILL_FILE
from tuiapp.core.model.scope import parent
from tuiapp.core.model.snapshot import grouped

_FILES_TO_SAMPLE = 5


def holds(tree: FileTree, folder: str, path: str) -> bool:
    """Whether the search found the file `path`, of the form `subfolder/name`, in the folder."""
    holder, _, name = path.partition("/")
    return holder in tree.listing(folder).folders and name in tree.listing(child(folder, holder)).files


def folder_name(tree: FileTree, folder: str) -> str:
    return (tree.root / folder).resolve().name if folder.endswith(".") else folder.rpartition("/")[2]


def _parents(path: str) -> Iterator[str]:
    while path != "." and not path.endswith(".."):
        path = parent(path)
        yield path


def folders_by_root(tree: FileTree, declared: set[str]) -> dict[str | None, list[str]]:
    """Each folder, under the nearest plugin or project around it, or under None. `declared` are known plugins."""
    owner: dict[str, str | None] = {}
    for folder in sorted(tree.listings, key=lambda folder: (folder != ".", folder)):
        above = next((owner[each] for each in _parents(folder) if each in owner), None)
        is_root = folder in declared or holds(tree, folder, MANIFEST) or tree.is_claude_folder(folder)
        is_root = is_root or (above is None and _looks_like_plugin(tree, folder, bool(declared)))
        owner[folder] = folder if is_root else above
    return grouped(owner, owner.__getitem__)


def _looks_like_plugin(tree: FileTree, folder: str, others_declared: bool) -> bool:
    """A manifest is optional, so judge by the folders."""
    listing, skills = tree.listing(folder), child(folder, "skills")
    if not listing.folders or SKILL_FILE in listing.files or is_sample(skills, "."):
        return False
    if ".claude-plugin" in listing.folders and not holds(tree, folder, MARKETPLACE):
        return True
    if holds(tree, folder, DEFAULT_FILES["hook"]):
        return True
    if any(holds(tree, skills, f"{name}/{SKILL_FILE}") for name in tree.listing(skills).folders):
        return True
    holders = [child(folder, name) for name in ("agents", "commands") if name in listing.folders]
    files = [path for holder in holders for path in tree.files_below(holder) if path.endswith(".md")]
    if any(path.endswith(f"/{SKILL_FILE}") for path in files):
        return False  # a category of a library
    alone = folder == "." and not others_declared and ".claude" not in listing.folders
    return bool(files) and (alone or any(has_frontmatter(tree, path) for path in islice(files, _FILES_TO_SAMPLE)))
