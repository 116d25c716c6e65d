import pytest

from tuiapp.core.facts.calls.passages import read_passages, setting_of
from tuiapp.core.facts.calls.samples import is_sample_file, sample_kind
from tuiapp.core.syntax.markdown import read_outline


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("## Steps\n\nHERE", ""),
        ("# Examples\n\nHERE", ""),
        ("## Step 3: Write examples\n\nHERE", ""),
        ("<example>\nNothing.\n</example>\n\nHERE", ""),
        ("## 2. Examples\n\n### A dry bed\n\nHERE", "sample"),
        ("<example>\nHERE\n</example>", "sample"),
        ("It looks like this:\n\n```\nHERE\n```", "sample"),
        ("Wrong:\n\n- HERE", "counter-example"),
        ("- ❌ HERE", "counter-example"),
        ("## Output format\n\nHERE", "template"),
        ("```markdown\n\n## Rules\n\nHERE\n```", "template"),
        ("## Tutorial\n\nHERE", "lesson"),
    ],
)
def test_what_a_passage_is(text, kind):
    passages = read_passages(read_outline(text.split("\n")))
    passage = next(each for each in reversed(passages) if "HERE" in each.text)
    assert sample_kind(setting_of(passages, passage.parent), passage.text) == kind


def test_sample_files():
    assert list(filter(is_sample_file, ["/examples/a.md", "/README.md", "/steps.md"])) == [
        "/examples/a.md",
        "/README.md",
    ]
