"""Which folders are plugins or projects, and which other folders belong to each."""

from collections.abc import Iterator
from itertools import islice, takewhile

from tuiapp.core.discovery.folder_names import is_sample
from tuiapp.core.discovery.set_aside import other_manifests
from tuiapp.core.discovery.sites import has_frontmatter
from tuiapp.core.files.tree import FileTree, child
from tuiapp.core.host.others import OTHER_HOST_FOLDERS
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
    listings = dict(tree.listings.items())
    for folder in sorted(listings, key=lambda folder: "" if folder == "." else folder):
        holder, _, name = folder.rpartition("/")
        above = owner.get(holder) or next((owner[each] for each in _parents(folder) if each in owner), None)
        # Most folders have no subfolder, and then only their name can make them a root.
        may_be_root = listings[folder].folders or name[0] == "."
        is_root = folder in declared or (may_be_root and _is_root(tree, folder, above, declared))
        owner[folder] = folder if is_root else above
    return grouped(owner, owner.__getitem__)


def _is_root(tree: FileTree, folder: str, above: str | None, declared: set[str]) -> bool:
    if holds(tree, folder, MANIFEST) or tree.is_claude_folder(folder) or is_for_other_host(tree, folder):
        return True
    may_be_plugin = above is None or (tree.is_claude_folder(above) and parent(folder) == child(above, "plugins"))
    return may_be_plugin and _looks_like_plugin(tree, folder, declared)


def is_for_other_host(tree: FileTree, folder: str) -> bool:
    """Whether it is a folder such as `.agents`, or has another host's manifest and nothing of a Claude Code plugin."""
    if (tree.root.name if folder == "." else folder.rpartition("/")[2]) in OTHER_HOST_FOLDERS:
        return True
    listing = tree.listing(folder)
    if "skills" not in listing.folders or not {".claude-plugin", "agents", "commands"}.isdisjoint(listing.folders):
        return False
    return bool(other_manifests(tree, folder))


def _looks_like_plugin(tree: FileTree, folder: str, declared: set[str]) -> bool:
    """A manifest is optional, so judge by the folders."""
    listing, skills = tree.listing(folder), child(folder, "skills")
    if not listing.folders or SKILL_FILE in listing.files or is_sample(skills, "."):
        return False
    if ".claude-plugin" in listing.folders and not holds(tree, folder, MARKETPLACE):
        return True
    if holds(tree, folder, DEFAULT_FILES["hook"]):
        return True
    own_skills = (name for name in tree.listing(skills).folders if child(skills, name) not in declared)
    if any(holds(tree, skills, f"{name}/{SKILL_FILE}") for name in own_skills):
        return True
    holders = [child(folder, name) for name in ("agents", "commands") if name in listing.folders]
    files = [path for holder in holders for path in tree.files_below(holder) if path.endswith(".md")]
    files = [path for path in files if not _in_plugin_below(tree, path, folder, declared)]
    if any(path.endswith(f"/{SKILL_FILE}") for path in files):
        return False  # a category of a library
    alone = folder == "." and not declared and ".claude" not in listing.folders
    return bool(files) and (alone or any(has_frontmatter(tree, path) for path in islice(files, _FILES_TO_SAMPLE)))


def _in_plugin_below(tree: FileTree, path: str, folder: str, declared: set[str]) -> bool:
    between = takewhile(lambda each: each != folder, _parents(path))
    return any(each in declared or holds(tree, each, MANIFEST) for each in between)
