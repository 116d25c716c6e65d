import pytest

from tests.builders import write
from tests.deploying import Site


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def messages(plan, kind):
    return [note.message for note in plan.notes if note.kind == kind]


def test_chosen_skills_that_nobody_can_invoke_get_one_warning(site):
    site.add(*"abcd", **{"disable-model-invocation": "true", "user-invocable": "false"})
    site.add("manual", **{"disable-model-invocation": "true"}).add("hidden", **{"user-invocable": "false"})
    [message] = messages(site.plan(), "not-invocable")
    assert message.startswith("nobody can invoke 4 skills (a, b, c and 1 more)")
    assert not messages(site.plan(only=("manual", "hidden")), "not-invocable")


@pytest.mark.parametrize("manifest", ["plugins/kit/.claude-plugin/plugin.json", ".claude-plugin/marketplace.json"])
def test_a_source_of_plugins_gets_a_hint_that_holds(site, manifest):
    site.add("plugins/kit/skills/pack", "plugins/kit/skills/ship")
    assert not messages(site.plan(), "holds-plugins")
    write(site.source, {manifest: '{"name": "kit"}'})
    [message] = messages(site.plan(), "holds-plugins")
    assert message.endswith("plugins-kit-skills-pack; with its folder plugins/kit as the source, that is pack")
    site.source /= "plugins/kit"
    assert [step.name for step in site.plan().steps] == ["pack", "ship"]
    assert not messages(site.plan(), "holds-plugins")
