import pytest

from tuiapp.core.base.text import nearest_among


@pytest.mark.parametrize("others", [10, 5_000])
@pytest.mark.parametrize("slip", ["xope-maker", "rope-makex", "ropemaker", "Rope-Makers"])
def test_a_slip_finds_its_name_among_few_or_many(slip, others):
    names = [f"{first}{number}-{first}" for number in range(others // 5) for first in "amrsz"]
    assert nearest_among([*names, "rope-maker"])(slip, 0.8) == "rope-maker"


def test_no_name_is_near():
    assert nearest_among(f"sail-{number}" for number in range(5_000))("rope-maker", 0.8) == ""
