import pytest

from tests.deploying import Site
from tuiapp.features.deploy.install import system


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture(params=["swap", "two renames"])
def swaps(request, monkeypatch):
    """Whether the system has an atomic swap. Without one, its C library lacks the call."""
    if request.param != "swap":
        monkeypatch.setattr(system, "_c_library", object)
    return request.param == "swap"
