import pytest
from hypothesis import given
from hypothesis import strategies as st

from tuiapp.core.base.tokens import estimate_tokens
from tuiapp.core.facts.parsed import parse
from tuiapp.core.model.facts import Reading

FILLER = "Some words about it.\n\n" * 40


def phases_of(body):
    return parse(body.encode(), "skill", Reading("claude-3")).facts.phases


def titles(body):
    return [phase.title for phase in phases_of(body) if not phase.is_whole_body]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("## Phase 1: Mix", "## Phase 2: Bake"),
        ("### Step 0 – Mix", "### Step 0.5 — Bake"),
        ("## STAGE 1 - Mix", "## STAGE 1b. Bake"),
        ("### Steps 1-2: Mix", "### Step 3: Bake"),
        ("## 🥣 Phase 1: Mix", "## 🔥 **Phase 2:** Bake"),
        ("## **Step 1: Mix**", "## *Step 2*: `Bake`"),
        ("## Step One: Mix", "## Step Two: Bake"),
        ("## Phase A: Mix", "## Phase B: Bake"),
        ("## Phase I: Mix", "## Phase II: Bake"),
        ("## First step: Mix", "## Second step: Bake"),
        ("## [Step 1] Mix", "## [Step 2] Bake"),
        ("## Step 1/2: Mix", "## Step 2 of 2: Bake"),
        ("# Phase 1 Mix", "# Phase 2 Bake"),
        ("## Schritt 1: Mix", "## Schritt 2: Bake"),
        ("## Étape 1 : Mix", "## Étape 2 : Bake"),
        ("## Шаг 1. Mix", "## Шаг 2. Bake"),
        ("## 第一步：Mix", "## 第二步：Bake"),
        ("## 阶段1：Mix", "## 阶段2：Bake"),
        ("## 1단계: Mix", "## 2단계: Bake"),
        ("**Step 1:** Mix", "**Step 2:** Bake"),
        ("**Step 1: Mix** – gently", "**Step 2: Bake** (20 min)"),
        ("Step 1: Mix", "Step 2: Bake"),
        ("- **Phase 1**: Mix", "- **Phase 2**: Bake"),
        ("1. Phase 1: Mix", "2. Phase 2: Bake"),
        ("## QA-Phase 1: Mix", "## QA-Phase 2: Bake"),
        ("## 1. Input\n\n## 2. Phase 1: Mix", "## 3. Phase 2: Bake"),
        (f"## Flour\n{FILLER}## Step 2: Mix", "## Step 3: Bake"),
        ("## Step X1: Mix", "## Step X2: Bake"),
        ("## Step 0\n### 0A. Mix", "### 0B. Bake"),
        ("## Phase 0: Mix\n\n## Pipeline", "### Phase 1: Bake"),
    ],
)
def test_explicit_markers(first, second):
    phases = phases_of(f"{first}\n\nText.\n\n{second}\n\nText.\n")
    assert [(each.title, each.confidence) for each in phases] == [("Mix", "high"), ("Bake", "high")]


@pytest.mark.parametrize(
    "body",
    [
        "## 1. Read it\n\n## 2. Sort it\n\n## 3. Send it\n",
        "## 1️⃣ Read it\n\n## 2️⃣ Sort it\n\n## 3️⃣ Send it\n",
        "## ① Read it\n\n## ② Sort it\n\n## ③ Send it\n",
        "## I. Read it\n\n## II. Sort it\n\n## III. Send it\n",
        "## Part 1: Read it\n\n## Part 2: Sort it\n\n## Part 3: Send it\n",
        "## Rules\n1. Never shout\n2. Be kind\n\n## Workflow\n1. Read it\n2. Sort it\n3. Send it\n",
        "## Instructions\n1. **Read it** twice\n1. Sort it: by size\n1. Send it. Then rest.\n",
        "# Post\n\nWhen invoked:\n0. Read it\n1. Sort it\n2. Send it\n",
        "<RULES>\n1. Use pens\n2. Use ink\n</RULES>\n<Steps>\n1. Read it\n1.5 **Sort it**\n2. Send it\n</Steps>\n",
        "## Process\n**1. Read it:**\nText.\n\n**2. Sort it:**\nText.\n\n**3. Send it:**\n",
        "<WORKFLOW>\n**Read it:**\n\n**Sort it:**\n\n**Send it:**\n</WORKFLOW>\n",
        "## Workflow\n### Read it\n### Sort it\n### Send it\n### Notes\n",
        "# Steps\n## Read it\n## Sort it\n## Send it\n",
        "## Read → Sort → Send\n### Read it\n### Sort it\n### Send it\n### Stamps\n",
        "## Workflow\n1. Read it\n\n### Stamps\nThey stick.\n\n2. Sort it\n3. Send it\n",
        "## 工作流程\n1. Read it\n2. Sort it\n3. Send it\n",
        "## Workflow\n### Letters\n1. Read it\n2. Sort it\n3. Send it\n### Parcels\n1. Wrap it\n2. Tag it\n",
        "<Steps>\n**Ask:**\n\n**Run the steps:**\n1. Read it\n2. Sort it\n3. Send it\n\n**Show it:**\n</Steps>",
        "## Workflow\n| # | Step |\n|---|---|\n| 1 | Read it |\n| **2** | Sort it |\n| 3 | Send it |\n",
        "## Phases\n| Phase | Who |\n|---|---|\n| 1. Read it | Al |\n| 2. Sort it | Bo |\n| 3. Send it | Cy |\n",
        "## Process\n```\n1. Read it\n   1. Open it\n2. Sort it\n3. Send it\n```\n",
        "## Steps\n- Read it\n- Sort it\n- Send it\n",
        "## Workflow\n```\n1. Get a\n2. Get b\n3. Get c\n```\n### 1. Read it\n### 2. Sort it\n### 3. Send it\n",
        "## L0: Read it\n## L1: Sort it\n## L2: Send it\n",
        "## Your task\n### 1. Read it\n### 2. Sort it\n### 3. Send it\n",
        "## Quick start\n1. Read it\n2. Sort it\n3. Send it\n",
        "## Stamps\nThey stick.\n## The round\n1. Read it\n2. Sort it\n3. Send it\n## Rules\n1. Be kind\n2. Smile\n",
        "1. Read it\n\nTake your time.\n\n2. Sort it\n\n3. Send it\n\n## Label\nName and street.\n",
        "## Workflow\n1. Read it\n2. Sort it\n#### Bins\n1. Near\n2. Far\n3. Abroad\n\nThen:\n\n3. Send it\n",
        "## Steps\n### Step 1: Wake up\n## Workflow\n1. Read it\n2. Sort it\n3. Send it\n",
        "## A three-step habit\n1. Read it\n2. Sort it\n3. Send it\n",
        "##\xa0Steps\n1.\xa0Read it\n2. Sort\xa0it\n3.\xa0Send it\n",
    ],
)
def test_numbering_or_order_alone(body):
    phases = phases_of(body)
    assert [(each.title, each.confidence) for each in phases] == [
        (title, "medium") for title in ("Read it", "Sort it", "Send it")
    ]


@pytest.mark.parametrize(
    ("heading", "steps"),
    [
        ("What it does", ["Fetches flour", "Measures milk", "Verifies the crust"]),
        ("How it works", ["Weighing flour", "Dough preparation", "Crust check"]),
        ("Method", ["Sift the flour", "Knead the dough", "Glaze each loaf"]),
    ],
)
def test_a_hinted_list_counts_if_it_tells_of_doing(heading, steps):
    assert titles(f"## {heading}\n" + "".join(f"1. {step}\n" for step in steps)) == steps


@pytest.mark.parametrize("heading", ["Workflow notes", "Rollback process"])
def test_a_heading_of_mixed_signs_leaves_it_to_the_steps(heading):
    body = f"## {heading}\n### Step 1: Mix\n### Step 2: Bake\n{FILLER}## Flour\n{FILLER * 2}"
    assert titles(body) == ["Mix", "Bake"]


def test_headings_that_call_themselves_phases_take_in_what_lies_between():
    body = f"## Flour\n{FILLER}## Baking\n### Warm-up phase\n### Oven loop\n### Cooling phase\n### Tins\n## Salt\n"
    assert titles(body) == ["Warm-up phase", "Oven loop", "Cooling phase"]


@pytest.mark.parametrize("last", ["Else use water", "Use water"])
def test_the_branches_of_a_decision_are_no_sub_steps(last):
    first, _second = phases_of(
        f"## Step 1: Pick\n1. If sweet, use milk\n2. If sour, use whey\n3. {last}\n## Step 2: Mix"
    )
    assert first.children == ()


@pytest.mark.parametrize(
    "body",
    [
        "## 재료\n밀가루와 소금.\n## 하는 일\n1. 밀가루를 잰다\n2. 반죽을 한다\n3. 빵을 굽는다\n",
        "## 材料\n小麦粉と塩。\n## やること\n1. 粉を量る\n2. 生地をこねる\n3. パンを焼く\n",
        "# Pan\n## Por la mañana\nEn la cocina:\n1. Pesa la harina\n2. Amasa con el agua\n3. Hornea los panes\n",
        "## Мука\nНужна свежая.\n## Что делать\n1. Взвесь муку\n2. Замеси тесто\n3. Испеки хлеб\n",
        "## Mehl\nEs ist frisch.\n## Am Morgen\n1. Wiege das Mehl\n2. Knete den Teig\n3. Backe die Brote\n",
    ],
)
def test_the_only_list_is_the_procedure_under_any_heading_in_any_language(body):
    assert [each.line for each in phases_of(body)] == [4, 5, 6]


@pytest.mark.parametrize(
    ("body", "numbers"),
    [
        ("## Step 1: Mix\n## Step 1.5: Rest\n## Step 2b: Bake\n", ["1", "1.5", "2b"]),
        ("## L0: Read it\n## L1: Sort it\n", ["L0", "L1"]),
        ("## Steps 1-2: Mix\n## Step 3 of 3: Bake\n", ["1-2", "3"]),
        ("## Phase I: Mix\n## Phase II: Bake\n", ["I", "II"]),
        ("## 4. QA-Phase 0: Mix\n## 5. QA-Phase 1: Bake\n", ["0", "1"]),
        ("## Steps\n0. Mix\n1. Rest\n1a. Fold\n3. Bake\n", ["0", "1", "1a", "3"]),
        ("## Steps\n1. Mix\n1. Rest\n1. Bake\n", ["1", "2", "3"]),
        ("## Workflow\n### Read it\n### Sort it\n### Send it\n", ["1", "2", "3"]),
        ('<step n="0" goal="Mix">\n</step>\n<step n="2b" goal="Bake">\n</step>\n', ["0", "2b"]),
        ("<step_3>\nMix\n</step_3>\n<step_4>\nBake\n</step_4>\n", ["3", "4"]),
        ("Just words.\n", [""]),
    ],
)
def test_the_authors_numbers_are_kept(body, numbers):
    assert [each.number for each in phases_of(body)] == numbers


def test_a_bare_label_gets_its_first_words():
    body = (
        "## Stage 1\n\n**Weigh** the `flour`. Then sift.\n## Stage 2:\n```sh\nbake --hot\n```\n## Stage 3: Eat\nSit.\n"
    )
    assert [(each.title, each.opening, each.caption) for each in phases_of(body)] == [
        ("Stage 1", "Weigh the flour", "Weigh the flour"),
        ("Stage 2", "bake --hot", "bake --hot"),
        ("Eat", "", "Eat"),
    ]


def test_start_up_steps_and_summaries_give_way_to_the_procedure():
    real = f"## Execution\n### Step 1: Mix\n{FILLER}### Step 2: Bake\n"
    assert titles(f"## On activation\n### Step 1: Wake\n### Step 2: Greet\n{FILLER[:220]}{real}") == ["Mix", "Bake"]
    assert titles("## What it does\n1. Mixes dough\n2. Bakes it\n## Steps\n1. Mix\n2. Bake\n") == ["Mix", "Bake"]
    assert titles(f"## Process\n1. Dough\n2. Loaf\n## Instructions\n1. Mix\n\n{FILLER}2. Bake\n") == ["Mix", "Bake"]


def test_steps_that_fork_follow_the_first_route():
    routes = "## By oven\n### Step 2a: Heat\n### Step 3a: Bake\n## By pan\n### Step 2b: Oil\n### Step 3b: Fry\n"
    assert titles(f"## Step 1: Mix\n{routes}") == ["Mix", "Heat", "Bake"]


def test_a_route_between_shared_phases_does_not_break_their_count():
    body = "## Phase 1: Mix\n## By oven\n### Phase X1: Heat\n### Phase X2: Wait\n## Phase 2: Eat\n"
    assert titles(body) == ["Mix", "Eat"]


def test_a_template_that_slipped_its_fence_is_not_the_procedure():
    template = f"## Phases\n### Phase 1: [Name]\n## Instructions\n### Phase 1: Buy\n{FILLER}### Phase 2: Sell\n"
    assert titles(f"## Order flow\n### Step 1: Ask\n### Step 2: Write\n## Form\n{template}") == ["Ask", "Write"]


def test_a_fence_closed_at_the_end_of_a_line_swallows_no_phase():
    body = "## Step 1: Mix\n```sh\nstir```\n## Step 2: Rest\n```sh\nsleep 9\n```\n## Step 3: Bake\n"
    assert titles(body) == ["Mix", "Rest", "Bake"]


def test_step_tags():
    body = '<process>\n<step name="load_flour">\nText.\n</step>\n<step n="2">\nBake it\n</step>\n</process>\nAfter.\n'
    assert [(each.title, each.line, each.end_line) for each in phases_of(body)] == [
        ("Load flour", 2, 4),
        ("Bake it", 5, 7),
    ]


@pytest.mark.parametrize(
    "body",
    [
        "",
        "## Best Practices\n1. Use salt\n2. Check the oven\n",
        "## Core Concepts\n### 1. Gluten\n### 2. Yeast\n",
        "## 1. Gluten\n## 2. Yeast\n## 3. Ovens\n",
        "## Pattern 1: Fold\n## Pattern 2: Roll\n",
        "**Options:**\n1. **Send it**\n2. **Stop here**\n",
        "## add\nSteps:\n1. Read it\n2. Add one\n## drop\nSteps:\n1. Read it\n2. Remove one\n",
        f"## Flour\n{FILLER}## Ovens\n**Step 1: Install**\n\n**Step 2: Heat**\n\n## Salt\n{FILLER}",
        "## Error recovery steps\n1. Stop\n2. Report it\n",
        "## Flour\n### Phase 2 exit checks\n",
        "```markdown\n## Step 1: Mix\n## Step 2: Bake\n```\n",
        "<!--\n## Step 1: Mix\n## Step 2: Bake\n-->\n",
        "Step 1 mixes the dough.\n\nStep 2 bakes it.\n",
        "## Done?\n- [ ] Step 1: mixed\n- [ ] Step 2: baked\n",
        "## Common workflows\n### 1. Bake a loaf\n### 2. Bake a bun\n" + f"## Flour\n{FILLER}",
        "## Instructions\n- Use salt\n- Check the oven\n- Ask first\n",
        "## Workflow\n- Use salt\n- Check the oven\n- Add yeast\n- Mix it\n- Stop early\n- Never rush\n- Ask it\n",
        "## Output\n```\n1. Read it\n2. Sort it\n3. Send it\n```\n",
        "## Sizes\n| 1 | Read it |\n|---|---|\n| 2 | Sort it |\n| 3 | Send it |\n",
        "## Decision process\n1. If small, use a tin\n2. If large, use a tray\n3. Otherwise ask\n",
        f"## Flour\n{FILLER}## Order flow\n1. Customer calls\n2. Van leaves\n",
        "## Workflow\n### Add a loaf\n### List loaves\n### Remove a loaf\n",
        f"## Example workflow\n### Step 1: Mix\n### Step 2: Bake\n{FILLER}## Flour\n{FILLER * 2}",
        "## Usage\nThe script:\n1. Opens the ledger\n2. Adds the sums\n3. Prints the total\n",
        "## How it works\n1. Opens the ledger\n2. Adds the sums\n3. Prints the total\n",
        "## Default output\n1. Verdict: pass or fail\n2. List the faults\n3. Name the next job\n",
        "## 규칙\n1. 반죽을 버리지 않는다\n2. 손을 씻는다\n3. 오븐을 끈다\n",
        "## Flow\nweigh -> label -> ship\n",
        "## Plan\n### Phase 1: [Name]\n### Phase 2: [Name]\n",
        f"## Flour\n{FILLER}## Growth roadmap\n### Phase 1: One shop\n{FILLER}### Phase 2: Ten shops\n",
        "<process>\n## 1. Overview\n## 2. Key principles\n## 3. Core rules\n## 4. Error handling\n</process>\n",
        "## Salting\n1. Weigh it\n2. Add it\n3. Taste it\n## Glazing\n1. Melt it\n2. Pour it\n3. Cool it\n" + FILLER,
        "# Branching Workflow\n1. Trunk\n2. Feature branches\n",
    ],
)
def test_no_phases(body):
    (main,) = phases_of(body)
    assert (main.id, main.title, main.confidence) == ("main", "Main", "low")


def test_sub_steps_are_children_even_with_a_keyword_of_their_own():
    first, second = phases_of(
        "## 1. Load\n### Step 1a: Flour\n### Step 1b: Salt\n## 2. Write\n1. Open it\n2. Save it\n"
    )
    assert [(each.title, each.line, each.end_line) for each in first.children] == [("Flour", 2, 2), ("Salt", 3, 3)]
    assert [each.title for each in second.children] == ["Open it", "Save it"]


def test_lettered_phases_inside_a_phase_are_its_children():
    phases = phases_of("## Phase 1: Ask\n### Phase A: Who\n### Phase B: Why\n## Phase 2: Draw\n")
    assert [(each.title, len(each.children)) for each in phases] == [("Ask", 2), ("Draw", 0)]


def test_a_nested_list_is_an_items_children():
    first, _second = phases_of("## Steps\n1. Mix\n   1. Add flour\n   2. Add salt\n2. Bake\n")
    assert [each.title for each in first.children] == ["Add flour", "Add salt"]


def test_the_keyword_may_lapse_midway():
    assert titles("## Phase 0: Shop\n## 1. Mix\n## 2. Bake\n## Phase 3: Eat\n") == ["Shop", "Mix", "Bake", "Eat"]


def test_echoes_lose_to_the_real_steps():
    contents = "## Contents\n1. Step 1: One\n2. Step 2: Two\n"
    assert titles(f"{contents}## Step 1: Mix\n## Step 2: Bake\n") == ["Mix", "Bake"]
    assert titles("## Steps\n1. Mix\n2. Bake\n## More\n### Step 2: Baking in full\n") == ["Mix", "Bake"]


def test_a_heading_that_a_broken_fence_swallowed_is_taken_back():
    body = "## Step 1: Mix\n```\nsample\n```\nloose\n```\n## Step 2: Bake\n```\n## Step 3: Eat\n"
    assert titles(body) == ["Mix", "Bake", "Eat"]


def test_a_template_that_counts_again_stays_in_its_fence():
    body = "## Step 1: Mix\n## Step 2: Write\n```\n## Step 1: A\n## Step 2: B\n## Step 3: C\n```\n"
    assert titles(body) == ["Mix", "Write"]


def test_ranges_ids_and_tokens():
    body = (
        "---\nname: x\n---\n## Step 1: Check\n1. Run a\n2. Run b\n\n## Step 2: Check\nMore.\n## Notes\nNot a phase.\n"
    )
    first, second = phases_of(body)
    assert [(each.id, each.line, each.end_line) for each in (first, second)] == [("check", 4, 7), ("check-2", 8, 9)]
    assert first.tokens == estimate_tokens("## Step 1: Check\n1. Run a\n2. Run b\n\n", "claude-3")


def test_a_colon_in_code_does_not_end_a_title():
    assert titles("## Steps\n1. Set the `Due:` field: today\n2. Save\n") == ["Set the Due: field", "Save"]


def test_a_file_as_windows_saves_it_gives_the_same_phases():
    body = "---\nname: x\n---\n## Step 1: Mix\nIf dry, add water.\n## Step 2: Bake\nUse `Bash`.\n"
    assert phases_of("\ufeff" + body.replace("\n", "  \r\n").rstrip()) == phases_of(body)


LINES = [
    *("# T", "## Workflow", "## Step 1: A", "### Step 2", "## Phase 0", "## 2. Run", "### 1.1 Read", "## Step 3 x"),
    *("1. Run it", "2. Read", "   1. Add", "   2. Cut", "**Step 1:**", "**Step 2:** b", "**Run:**", "- Step 3: c"),
    *("<step>", "</step>", "<Steps>", "</Steps>", "```", "", "If so, ask the user.", "> 1. q", "### Read", "---"),
    *("| 1 | Run |", "| 2 |", "|", "| Step 3 | Read |", "- Run it", "3. Cut"),
]


@given(st.lists(st.lists(st.sampled_from(LINES), max_size=40), min_size=10, max_size=10))
def test_phases_always_nest_in_order_within_the_file(bodies):
    def check(phases, line, end_line):
        for phase in phases:
            assert line <= phase.line <= phase.end_line <= end_line
            assert phase.title and 0 <= phase.tangle <= 100
            check(phase.children, phase.line + 1, phase.end_line)
            line = phase.end_line + 1

    for lines in bodies:
        lines = ["Hello.", *lines]
        phases = phases_of("\n".join(lines) + "\n")
        check(phases, 1, len(lines))
        for phase in phases:
            ending = "\n" * (phase.end_line < len(lines))
            assert phase.tokens == estimate_tokens(
                "\n".join(lines[phase.line - 1 : phase.end_line]) + ending, "claude-3"
            )
        ids = [each.id for phase in phases for each in (phase, *phase.children)]
        assert len(ids) == len(set(ids))
