"""The review store: one JSON line a review, only ever appended to."""

import codecs
import os
from functools import lru_cache
from pathlib import Path

import msgspec

from tuiapp.core.base.errors import SkillscapeError
from tuiapp.core.files.content import stamp
from tuiapp.core.model.component import Component
from tuiapp.core.model.snapshot import grouped
from tuiapp.features.reviews.review import VERSION, Review

STORE_BYTES = 64 * 1024 * 1024
_LOCK_SECONDS = 30


class _Versioned(msgspec.Struct):
    version: int


class History(msgspec.Struct, frozen=True):
    """What a store holds, oldest first."""

    reviews: tuple[Review, ...] = ()
    damaged_lines: tuple[int, ...] = ()
    by_skill: dict[str, list[Review]] = {}

    def of(self, skill: Component) -> list[Review]:
        """The reviews under any of the skill's names, oldest first."""
        names = {name.casefold() for name in (skill.name, skill.host_name, skill.folder.rpartition("/")[2])}
        found = (review for name in sorted(names) for review in self.by_skill.get(name, ()))
        return sorted(found, key=lambda review: review.time)

    def sections_used(self, skill: Component) -> tuple[tuple[str, ...], ...]:
        """The section titles of each of the skill's reviews that lists any."""
        return tuple(review.sections for review in self.of(skill) if review.sections)


def default_store() -> Path:
    from platformdirs import user_data_path

    return user_data_path("skillscape", appauthor=False) / "reviews.jsonl"


def latest_review(skill: Component) -> Review | None:
    """The skill's latest review in the user's store. It costs one `stat` while the store is unchanged."""
    reviews = usable_history().of(skill) if skill.kind == "skill" else []
    return reviews[-1] if reviews else None


def usable_history() -> History:
    """The user's reviews, for a view that must go on without them if the store cannot be read."""
    store = default_store()
    return _history_at(store, stamp(str(store)))


@lru_cache(maxsize=1)
def _history_at(store: Path, _stamp: tuple[int, ...]) -> History:
    try:
        return read_history(store)
    except SkillscapeError:
        return History()


def read_history(store: Path) -> History:
    """A store that does not exist yet is empty."""
    return _parse(_content(store), store)


def append_review(store: Path, review: Review) -> History:
    """Add the review. Returns what the store held before."""
    from filelock import FileLock, Timeout

    _check_file(store)
    try:
        store.parent.mkdir(parents=True, exist_ok=True)
        # The store is opened first: where no file can be made, the lock would wait and then blame another program.
        with store.open("ab") as file, FileLock(f"{os.path.realpath(store)}.lock", timeout=_LOCK_SECONDS):
            content = _content(store)
            history = _parse(content, store)
            # A line that a crash cut short must not swallow this one.
            opening = b"\n" if content and not content.endswith(b"\n") else b""
            file.write(opening + msgspec.json.encode(review) + b"\n")
            file.flush()
            os.fsync(file.fileno())
    except Timeout as error:
        raise SkillscapeError(f"{store} is locked by another program; the review was not stored") from error
    except OSError as error:
        raise SkillscapeError(f"cannot write to {store}: {error.strerror}; the review was not stored") from error
    return history


def _check_file(store: Path) -> None:
    if os.path.exists(store) and not os.path.isfile(store):
        raise SkillscapeError(f"{store} is not a regular file; give --store a file such as reviews.jsonl")
    if stamp(str(store))[0] > STORE_BYTES:
        raise SkillscapeError(f"{store} is past the limit of {STORE_BYTES:,} bytes; move it aside to start a new one")


def _content(store: Path) -> bytes:
    _check_file(store)
    try:
        return store.read_bytes().removeprefix(codecs.BOM_UTF8)
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise SkillscapeError(f"cannot read {store}: {error.strerror}") from error


def _parse(content: bytes, store: Path) -> History:
    """Each line is decoded alone, so that bad bytes spoil only their own."""
    reviews, damaged = [], []
    for number, line in enumerate(content.splitlines(), 1):
        if not line.strip():
            continue
        try:
            if (version := msgspec.json.decode(line, type=_Versioned).version) > VERSION:
                raise SkillscapeError(
                    f"{store}:{number} has format version {version}, and this Skillscape knows {VERSION}; "
                    "upgrade it, or give another --store"
                )
            reviews.append(msgspec.json.decode(line, type=Review))
        except (ValueError, msgspec.DecodeError, RecursionError):
            damaged.append(number)
    return History(tuple(reviews), tuple(damaged), grouped(reviews, lambda review: review.skill.casefold()))
