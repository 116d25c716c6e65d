import pytest

from tests.builders import load, page, plugin, write
from tuiapp.core.base.errors import SkillscapeError
from tuiapp.features.routing.ranker import Ranker
from tuiapp.features.routing.rivals import find_rivals


@pytest.fixture
def ranker(tmp_path):
    def make(files=None, **descriptions):
        skills = {f"skills/{name}/SKILL.md": page(name, description=text) for name, text in descriptions.items()}
        return Ranker([load(plugin(tmp_path, skills | (files or {})))])

    return make


def names(ranking):
    return [each.component.name for each in ranking.ranked]


def test_skills_commands_and_agents_are_ranked_with_their_words_and_lead(ranker):
    files = {
        "commands/bill.md": page("bill", description="Sends an invoice to a customer."),
        "agents/chaser.md": page("chaser", description="Chases unpaid invoices of a customer."),
    }
    ranking = ranker(files, ledger="Files invoices.", bake="Bakes bread.").rank("chasing the customer's Invoices")
    first, second, _third = ranking.best(5)
    assert names(ranking) == ["chaser", "bill", "ledger"]
    assert first.words == ("chasing", "customer", "Invoices")
    assert first.lead == pytest.approx(first.score - second.score)
    assert second.lacking == ("chasing",)


def test_only_what_the_model_sees_counts(ranker):
    files = {
        "skills/long/SKILL.md": page("long", "## Walrus\n", description="Filler. " * 200 + "Narwhal.", tags="[otter]"),
        "skills/long/evals/trigger-evals.json": [{"query": "penguin", "should_trigger": True}],
        "skills/later/SKILL.md": "---\ndescription: Cooks.\nwhen_to_use: For puffins.\n---\n",
        "skills/too/deep/SKILL.md": page("deep", description="Dolphin."),
    }
    found = ranker(files)
    assert [names(found.rank(word)) for word in ("walrus", "narwhal", "otter", "penguin", "dolphin")] == [[]] * 5
    assert names(found.rank("puffin")) == ["later"]


def test_a_user_only_skill_is_noted_and_changes_no_score(ranker):
    before = ranker(notes="Drafts release notes.", bake="Bakes bread.").rank("publish the release").best(1)[0]
    hidden = page("ship", description="Publishes a release.", disable_model_invocation="true")
    found = ranker({"skills/ship/SKILL.md": hidden})
    ranking = found.rank("publish the release")
    assert (names(ranking), ranking.best(1)[0].score) == (["notes"], before.score)
    assert [each.choice.label for each in ranking.user_only()] == ["ship"]
    assert found.rank("bake bread").user_only() == []


def test_a_not_for_sentence_counts_against(ranker):
    found = ranker(a="Edits photos. Not for videos.", b="Edits photos and the like, all day long.")
    assert names(found.rank("edit photos")) == ["a", "b"]
    assert names(found.rank("videos")) == []
    ranking = found.rank("edit photos and videos")
    assert names(ranking) == ["b", "a"]
    assert ranking.best(2)[1].against == ("videos",)


def test_one_chance_word_is_no_match(ranker):
    found = ranker(queue="Drains a message queue in good order.")
    ranking = found.rank("recommend a good film about pirates tonight")
    assert (ranking.ranked, [each.words for each in ranking.nearest()]) == ([], [("good",)])
    assert names(found.rank("something odd happened to the queue overnight again")) == ["queue"]


@pytest.mark.parametrize(
    ("description", "request_text"),
    [
        ("Merges PRs.", "my PR"),
        ("Wraps fetchOrders.", "orders"),
        ("Tunes PostgreSQL.", "postgres"),
        ("Polishes a résumé.", "RESUME"),
        ("Formats C++.", "c++"),
        ("生成数据库迁移脚本。", "帮我写一个数据库迁移"),
        ("データベースの移行を行う", "データベースを移行して"),
        ("문서를 번역합니다", "이 문서 번역해줘"),
        ("Создаёт миграции базы", "нужна миграция"),
        ("दस्तावेज़ का अनुवाद", "अनुवाद करो"),
        ("แปลเอกสาร", "ช่วยแปลเอกสารนี้"),
    ],
)
def test_other_forms_and_scripts_match(ranker, description, request_text):
    assert names(ranker(right=description, other="Gathers C# logs. 检查代码风格。").rank(request_text)) == ["right"]


def test_chinese_words_are_shown_whole_and_can_be_excluded(ranker):
    match = ranker(a="生成数据库迁移。不适用于备份。").rank("数据库迁移和备份").best(1)[0]
    assert (match.words, match.against) == (("数据库迁移",), ("备份",))


def test_a_slash_command_goes_to_its_name(ranker):
    found = ranker(tidy="Sorts things.", bake="Bakes rye bread.")
    assert names(found.rank("/kit:tidy bake rye bread")) == ["tidy", "bake"]
    assert names(found.rank("/tidy/rye bread"))[0] == "bake"


def test_siblings_outside_the_path_compete(tmp_path):
    plugin(tmp_path, {f"skills/{name}/SKILL.md": page(name) for name in ("bake", "brew")})
    assert names(Ranker([load(tmp_path / "skills/bake")]).rank("brew")) == ["brew"]


def test_a_request_past_the_limit_is_refused(tmp_path):
    with pytest.raises(SkillscapeError, match="limit is 5,000"):
        Ranker([load(write(tmp_path, {"a/SKILL.md": page("a")}))]).rank("a" * 5001)


def test_commands_and_agents_compete_and_user_only_pairs_come_last(ranker):
    files = {
        "agents/log.md": page("log", description="Drafts a changelog or release note from merged commits."),
        "commands/own.md": page(
            "own", description="Release notes from merged commits.", disable_model_invocation="true"
        ),
    }
    rivals = find_rivals(ranker(files, notes="Use when drafting release notes from merged commits.", zig="Allocators."))
    assert [each.user_only for each in rivals] == [False, True, True]
    assert {rivals[0].first.label, rivals[0].second.label} == {"log", "notes"}
    assert len(rivals[0].shared) == 5
    assert {"release", "merged", "commits"} < set(rivals[0].shared)


def test_sentences_that_tell_two_apart_and_retired_skills_make_no_rivals(ranker):
    found = ranker(
        crop="Crops still photos. Not for trimming long video clips; see trim.",
        trim="Trims long video clips. For cropping still photos, use crop instead.",
        old="Deprecated. Crops still photos.",
    )
    assert find_rivals(found) == []
