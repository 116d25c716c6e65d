import shutil

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from tuiapp.cli.main import main
from tuiapp.demo import SAMPLE

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("seeded"), derandomize=False, max_examples=2500)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keep the developer's own configuration out of every test."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(folder))
    for name in (
        "CLAUDE_CONFIG_DIR",
        "XDG_CACHE_HOME",
        "XDG_DATA_HOME",
        "XDG_STATE_HOME",
        "XDG_CONFIG_HOME",
        "VISUAL",
        "EDITOR",
        "NO_COLOR",
    ):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def run():
    """Run the command line in this process. A traceback fails the test."""

    def invoke(*arguments, input=None):
        return CliRunner().invoke(main, [str(each) for each in arguments], input=input, catch_exceptions=False)

    return invoke


@pytest.fixture
def sample(tmp_path):
    """A copy of the sample plugin."""
    return shutil.copytree(SAMPLE, tmp_path / SAMPLE.name)
