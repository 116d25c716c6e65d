"""Which calls outlast an edit of frontmatter, so that typing a name does not judge every sentence again."""

from collections.abc import Container

from tuiapp.core.link.names.index import NameIndex
from tuiapp.core.model.calls import Call
from tuiapp.core.model.snapshot import Snapshot

_SEPARATORS = str.maketrans("_ :", "---")


def kept_callers(previous: Snapshot, edited: Container[str], old: NameIndex, new: NameIndex) -> set[str]:
    """The components whose calls stay. This holds since `CallResolver` knows of others only what the index does."""
    changed = {
        key
        for key, entry in new.by_path.items()
        if (entry, new.spellings(key)) != (old.by_path[key], old.spellings(key))
    }
    plugins = {new.by_path[key].plugin for key in changed}
    names = {_plain(name) for key in changed for index in (old, new) for name in index.aliases(key)}

    def is_affected(key: str, calls: tuple[Call, ...]) -> bool:
        caller = previous.components[key]
        # A call that leads nowhere carries the nearest name, which any new name may become.
        if caller.plugin in plugins or any(each.target is None or each.target in changed for each in calls):
            return True
        passages = (passage for _path, facts in caller.documents() for passage in facts.passages)
        written = _plain("\n".join([each.name for passage in passages for each in passage.references]))
        return any(name in written for name in names)

    others = ((key, calls) for key, calls in previous.calls.items() if key not in edited)
    return {key for key, calls in others if not (changed and is_affected(key, calls))}


def _plain(text: str) -> str:
    return text.lower().replace("::", ":").translate(_SEPARATORS)
