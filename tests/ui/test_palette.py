from tests.builders import page, plugin
from tests.driving import explorer, go_to, until


def kit(root):
    files = {f"skills/{name}/SKILL.md": page(name) for name in ("a-rules-guide", "rules-of-play", "ship", "ship-it")}
    return plugin(root, files | {"skills/ship-it/references/rules.md": "Weigh each parcel.\n"})


async def test_an_exact_name_is_first_and_may_be_a_reference_file(tmp_path):
    async with explorer(kit(tmp_path)) as pilot:
        for typed in ("ship", "kit:ship", "/ship"):
            await go_to(pilot, "a-rules")
            await go_to(pilot, typed)
            assert pilot.app.explorer.selection.component == "skills/ship/SKILL.md"
        await go_to(pilot, "rule")
        assert pilot.app.explorer.selection.component == "skills/rules-of-play/SKILL.md"
        await go_to(pilot, "rules")
        await until(pilot, "Weigh each parcel.")
