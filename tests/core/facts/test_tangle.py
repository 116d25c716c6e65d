import pytest

from tuiapp.core.facts.parsed import parse
from tuiapp.core.model.facts import Reading


def phases_of(body):
    return parse(body.encode(), "skill", Reading("claude-3")).facts.phases


def phase_of(text):
    """The text starts on line 2."""
    return phases_of(f"## Phase 1: Work\n{text}\n")[0]


def counts(text):
    return {each.name: each.count for each in phase_of(text).factors}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Use milk if it is fresh, otherwise water.", {"branches": 2}),
        ("Stir unless it sets. When it cools, wait. On failure, stop.", {"branches": 3}),
        ("Stir even if it is thick, as if by hand. When to stop is up to you.", {}),
        ("- dry → add milk\n- wet -> add flour\n- If cold → wait", {"branches": 3}),
        ("- mix → rest → bake", {}),
        ("| Crust | Action |\n|---|---|\n| Pale | Wait |\n| Dark | Take out |", {"branches": 2}),
        ("| Loaf | Price |\n|---|---|\n| Rye | 4 |\n| Spelt | 5 |", {}),
        ("For each loaf, knead.\nRetry until it rises.", {"loops": 2}),
        ("Do not repeat the question. Don't retry.", {}),
        ("Go back to step 1.\nSkip to **Phase 3**.\nGo to the shop.", {"jumps": 2}),
        ("Ask the user which tin.\n\nWeigh it.\n\nConfirm with the user.", {"questions": 2}),
        ("Ask the user:\n```\nAskUserQuestion(tin)\n```", {"questions": 1}),
        ("### Ask the user\nUse AskUserQuestion to ask the user.", {"questions": 1}),
        ("Never ask the user.", {}),
        ("Spawn a subagent to taste it.\nLaunch the agent now.", {"agents": 1}),
        ("Run `knead`, then `git status` and !`date`. See `dough`.\n```sh\nls\n```", {"commands": 4}),
        ("Put $loaf and ${tin} on {shelf}; {{tin}} is in ${CLAUDE_SKILL_DIR}. It costs $5.", {"variables": 3}),
        ("Print:\n```\n{name}\n- a → b\n```", {}),
        ("```python\nif dry:\n    retry()\n```", {}),
        (
            "生地が固い場合は水を足す。焼けたらステップ1に戻る。ユーザーに確認する。",
            {"branches": 1, "jumps": 1, "questions": 1},
        ),
        ("如果面团太干，加水，否则重试。", {"branches": 2, "loops": 1}),
        ("반죽이 마르면 물을 넣고 반복한다. 화면 확인.", {"branches": 1, "loops": 1}),
    ],
)
def test_what_is_counted(text, expected):
    assert counts(text) == expected


def test_factors_come_weightiest_first_with_their_lines():
    phase = phase_of("Use {tin} and {tray}.\nIf dry, add milk.\nWait.\nIf wet, add flour.")
    assert [(each.name, each.lines) for each in phase.factors] == [("branches", (3, 5)), ("variables", (2,))]
    assert phase.dominant == "conditionals"


def test_the_level_follows_tangle_and_branching_weighs_more_than_length():
    plain, long = phase_of("Go."), phase_of("Go.\n" * 70)
    some, many = phase_of("If dry, wait.\n" * 4), phase_of("If dry, wait.\n" * 14)
    assert plain.tangle < long.tangle < some.tangle < many.tangle
    assert [each.level for each in (plain, long, some, many)] == ["low", "low", "medium", "high"]
    assert long.dominant == "prose_lines"


@pytest.mark.parametrize(
    "text",
    [
        "Если тесто сухое, добавь воды, иначе жди.",
        "Wenn der Teig nicht aufgeht, warte und heize den Ofen.",
        "Si la masa no sube, espera y calienta el horno con la puerta cerrada.",
    ],
)
def test_wording_that_cannot_be_read_is_not_measured(text):
    assert phase_of(text).level is None


@pytest.mark.parametrize("text", ["Knead.", "Bake the crème brûlée à la carte.", "Print `привет мир дорогой` twice."])
def test_terse_english_or_a_borrowed_word_is_measured(text):
    assert phase_of(text).level == "low"


def test_one_foreign_phase_leaves_the_others_measured():
    english = "Weigh the flour and sift it into the bowl, then add all of the salt to it.\n\n" * 3
    phases = phases_of(f"## Step 1: Mix\n{english}## Step 2: Печь\nЕсли тесто готово, пеки.\n")
    assert [each.level for each in phases] == ["low", None]
