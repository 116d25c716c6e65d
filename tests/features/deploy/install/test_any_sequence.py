"""Whatever the order of edits, deploys and rollbacks, the user's files survive."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.builders import write
from tests.deploying import Site, actions
from tuiapp.core.base.errors import SkillscapeError

ACTS = st.tuples(
    st.sampled_from(["change", "remove", "edit", "deploy", "deploy", "rollback"]),
    st.sampled_from(["a", "a/b", "a/b/c", "d"]),
    st.booleans(),
)


@settings(max_examples=25)
@given(st.sampled_from(["flat", "hierarchical"]), st.lists(ACTS, min_size=8, max_size=20))
def test_nothing_of_the_users_is_lost_and_forcing_converges(mode, acts):
    with tempfile.TemporaryDirectory() as folder:
        site, mine = Site(Path(folder)).add("a/b", "d", "always"), []
        for number, (act, path, force) in enumerate(acts):
            if act == "change":
                site.add(path, body=f"{number}\n")
            elif act == "remove":
                shutil.rmtree(site.source / path, ignore_errors=True)
            elif act == "edit":
                mine.append(f"mine-{number}")
                write(site.target / (path.replace("/", "-") if mode == "flat" else path), {mine[-1]: "mine"})
            elif act == "deploy":
                assert "fail" not in actions(site.deploy(mode=mode, force=force, prune=True)).values()
            else:
                with suppress(SkillscapeError):  # there may be nothing to undo
                    assert "fail" not in actions(site.rollback(force=force)).values()
        for _ in range(2):
            site.deploy(mode=mode, force=True, prune=True)
        assert set(actions(site.deploy()).values()) == {"keep"}
        assert sorted(file.name for file in site.target.rglob("mine-*")) == sorted(mine)
