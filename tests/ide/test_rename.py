import json

import pytest

from tests.builders import load, on_disk, page, plugin, write

AGENT = "agents/log-reader.md"


@pytest.fixture
def rename(run, tmp_path):
    def do(old, new, *flags):
        result = run("rename", tmp_path, "--from", old, "--to", new, "--format", "json", *flags)
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return do


def filled(text, name):
    return text.replace("NAME", name)


SURE = [
    ("README.md", "Ask @agent-kit:NAME, or `NAME`. The NAME agent reads.\n\n- **NAME**: reads\n"),
    ("README.md", "[`NAME`](./agents/NAME.md#top) is in `~/.claude/agents/NAME.md`.\n"),
    ("README.md", "| Agent | Does |\n|---|---|\n| NAME | Reads |\n"),
    ("README.md", "```bash\nclaude --agent NAME\n```\n"),
    ("README.md", "\ufeffOne.\r\n\r\nUse kit:NAME.\r\n"),
    ("README.md", "## The `NAME` agent\n\nSee [above](#the-NAME-agent).\n"),
    (".github/workflows/ci.yml", "run: lint agents/NAME.md\n"),
    (".skillscape.toml", 'ignore_paths = ["agents/NAME.md"] # ours\n'),
    ("skills/a/SKILL.md", page("a", context="fork", agent="NAME")),
    ("skills/a/SKILL.md", page("a", 'Task(subagent_type="NAME")\n', description="Hands over to the NAME agent.")),
    ("agents/boss.md", page("boss", tools="Read, Agent(other, NAME, third)")),
    ("hooks/hooks.json", json.dumps({"hooks": {"SubagentStop": [{"matcher": "^(kit:)?(other|NAME)$"}]}})),
    ("settings.json", json.dumps({"agent": "NAME", "permissions": {"deny": ["Agent(NAME)"]}})),
]


@pytest.mark.parametrize("old", ["log-reader", "reader"])
@pytest.mark.parametrize(("path", "text"), SURE)
def test_each_spelling_of_an_agent_follows(rename, tmp_path, old, path, text):
    plugin(tmp_path, {f"agents/{old}.md": page(old, description="Reads."), path: filled(text, old)})
    result = rename(old, "scout")
    assert (tmp_path / path).read_bytes().decode() == filled(text, "scout")
    assert (tmp_path / "agents/scout.md").read_text() == page("scout", description="Reads.")
    assert (result["changed"], result["left"]) == (sorted(["agents/scout.md", path]), [])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("README.md", "Type /NAME or /kit:NAME, and see skills/NAME/ or skills/NAME/*.md.\n"),
        ("README.md", "```\n└── NAME/\n```\n"),
        ("agents/a.md", page("a", skills="[other, NAME]")),
        ("agents/a.md", page("a", skills="\n- other\n- NAME")),
        ("agents/a.md", page("a", skills="other, NAME")),
        ("commands/c.md", page("c", allowed_tools="Skill(NAME) Skill(kit:NAME *) Skill(NAME:*)")),
        ("commands/c.md", "Run ${CLAUDE_PLUGIN_ROOT}/skills/NAME/scripts/go.sh, or read @../skills/NAME/SKILL.md\n"),
        ("evals/all.json", json.dumps([{"query": "make a plan", "expected_skill": "NAME"}], indent=2)),
        (".claude-plugin/plugin.json", json.dumps({"name": "kit", "keywords": ["plan"], "skills": ["./skills/NAME"]})),
    ],
)
def test_each_spelling_of_a_skill_follows(rename, tmp_path, path, text):
    plugin(
        tmp_path, {"skills/plan/SKILL.md": page("plan"), "skills/plan/scripts/go.sh": "", path: filled(text, "plan")}
    )
    rename("plan", "road-map")
    assert (tmp_path / path).read_text() == filled(text, "road-map")
    assert (tmp_path / "skills/road-map/scripts/go.sh").exists()


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("README.md", "A good plan helps.\n", "may be a word"),
        ("README.md", "Run `terraform plan -out x`.\n", "in code"),
        ("README.md", "Make a **plan**.\n", "may be a word"),
        ("README.md", 'Use the "plan" mode.\n', "may be a word"),
        ("README.md", "<plan>\n", "in another path"),
        ("agents/a.md", page("a", permissionMode="plan"), "may be a word"),
        ("hooks/hooks.json", '{"command": "plan"}', "may be a word"),
        ("scripts/go.py", 'skill = "plan"\n', "in code"),
        ("CHANGELOG.md", "Added /plan.\n", "in a changelog"),
        (".cursor/skills/other/SKILL.md", "Type /plan.\n", "in a copy"),
    ],
)
def test_a_doubtful_place_is_left_and_reported(rename, tmp_path, path, text, reason):
    plugin(tmp_path, {"skills/plan/SKILL.md": page("plan", description="Thinks."), path: text})
    assert [(each["path"], each["reason"]) for each in rename("plan", "map")["left"]] == [(path, reason)]
    assert (tmp_path / path).read_text() == text


def test_all_changes_the_doubtful_places_in_their_own_style(rename, tmp_path):
    files = {"go.py": "LOG_READER = log_reader\n", "CHANGELOG.md": "log-reader\n"}
    plugin(tmp_path, {AGENT: page("log-reader"), **files})
    assert [each["path"] for each in rename("log-reader", "trace-scout", "--all")["left"]] == ["CHANGELOG.md"]
    assert (tmp_path / "go.py").read_text() == "TRACE_SCOUT = trace_scout\n"


def test_a_shortened_name_stays_short(rename, tmp_path):
    plugin(tmp_path, {"agents/log-agent.md": page("log-agent"), "commands/go.md": "Start the Log agent. Read a log.\n"})
    assert not rename("log-agent", "trace-agent", "--all")["left"]
    assert (tmp_path / "commands/go.md").read_text() == "Start the Trace agent. Read a log.\n"


def test_longer_names_and_namesakes_stay(rename, tmp_path):
    text = "`log-reader`, two:log-reader, my-log-reader, log-reader-two, [it](#log-reader)\n"
    for name in ("one", "two"):
        plugin(tmp_path / name, {AGENT: page("log-reader"), "README.md": text}, name)
    write(tmp_path, {"README.md": f"[log-reader](two/{AGENT})\n[log-reader](one/{AGENT})\n`log-reader`\n"})
    other = on_disk(tmp_path / "two")
    assert [each["line"] for each in rename("one:log-reader", "scout")["left"]] == [3]
    assert (tmp_path / "one/README.md").read_text() == text.replace("`log-reader`", "`scout`")
    assert (tmp_path / "README.md").read_text().split("\n")[:2] == [
        f"[log-reader](two/{AGENT})",
        "[scout](one/agents/scout.md)",
    ]
    assert on_disk(tmp_path / "two") == other


def test_a_plugin_keeps_the_name_that_it_shares_with_its_skill(rename, tmp_path):
    readme = "/plugin install pdf-kit@shop\nType /pdf-kit:NAME, or use the NAME skill.\n"
    plugin(tmp_path, {"skills/pdf-kit/SKILL.md": page("pdf-kit"), "README.md": filled(readme, "pdf-kit")}, "pdf-kit")
    rename("pdf-kit", "fill")
    assert load(tmp_path).find("fill").host_name == "pdf-kit:fill"
    assert (tmp_path / "README.md").read_text() == filled(readme, "fill")


def test_a_command_and_an_agent_of_one_name_are_told_apart(rename, tmp_path):
    files = {"agents/ship.md": page("ship"), "commands/ship.md": "Start the ship agent.\n"}
    plugin(tmp_path, {**files, "README.md": "/ship starts the `ship` agent. See `ship`.\n"})
    rename("command:ship", "send")
    assert (tmp_path / "README.md").read_text() == "/send starts the `ship` agent. See `ship`.\n"
    assert (tmp_path / "commands/send.md").read_text() == "Start the ship agent.\n"


def test_a_name_that_starts_with_the_plugins_keeps_its_short_form(rename, tmp_path):
    plugin(tmp_path, {AGENT: page("kit-log-reader"), "README.md": "`kit-log-reader`, or log-reader for short\n"})
    rename("kit-log-reader", "kit-scout")
    assert (tmp_path / "README.md").read_text() == "`kit-scout`, or scout for short\n"
    assert load(tmp_path).find("kit-scout").path == "agents/scout.md"


def test_a_name_with_spaces_and_a_command_in_a_subfolder(rename, tmp_path):
    files = {AGENT: page('"Log Reader"'), "commands/db/up.md": "Go.\n", "README.md": "`Log Reader` /kit:db:up\n"}
    plugin(tmp_path, files)
    rename("Log Reader", "scout")
    rename("db:up", "db:migrate")
    assert (tmp_path / "README.md").read_text() == "`scout` /kit:db:migrate\n"
    assert sorted(each.name for each in load(tmp_path).components.values()) == ["db:migrate", "scout"]


def test_tests_and_results_that_bear_the_name_move_too(rename, tmp_path):
    files = {"evals/triggers/plan.json": [], "skills/plan-workspace/iteration-1/benchmark.json": {"skill_name": "plan"}}
    plugin(tmp_path, {"skills/plan/SKILL.md": page("plan"), "README.md": "evals/triggers/plan.json\n", **files})
    rename("plan", "map")
    assert (tmp_path / (tmp_path / "README.md").read_text().strip()).name == "map.json"
    assert (tmp_path / "evals/triggers/map.json").exists()
    assert '"map"' in (tmp_path / "skills/map-workspace/iteration-1/benchmark.json").read_text()


def test_bytes_that_are_not_utf8_hide_no_name(rename, tmp_path):
    plugin(tmp_path, {AGENT: page("log-reader"), "README.md": b"Caf\xe9 \xe2\x82 log-reader\r\n"})
    rename("log-reader", "scout")
    assert (tmp_path / "README.md").read_bytes() == b"Caf\xe9 \xe2\x82 scout\r\n"


def test_symlinks_stay_and_what_lies_outside_the_root_is_left(run, tmp_path):
    write(tmp_path, {".git/HEAD": "", "shared.md": "log-reader\n"})
    root = plugin(tmp_path / "kit", {AGENT: page("log-reader"), "CLAUDE.md": "log-reader\n"})
    for link, target in {"AGENTS.md": "CLAUDE.md", "README.md": "../shared.md", "old.md": AGENT}.items():
        (root / link).symlink_to(target)
    result = json.loads(run("rename", root, "--from", "log-reader", "--to", "scout", "--format", "json").stdout)
    assert [(each["path"], each["reason"]) for each in result["left"]] == [("README.md", "outside the root")]
    assert [(root / each).read_text() for each in ("AGENTS.md", "README.md")] == ["scout\n", "log-reader\n"]
    assert "old.md will break" in result["notes"][0]


def test_only_the_case_changes(rename, tmp_path):
    plugin(tmp_path, {"agents/Scout.md": page("Scout"), "README.md": "`Scout`\n"})
    assert rename("Scout", "scout")["changed"] == ["README.md", "agents/scout.md"]


def test_a_supporting_file_with_a_space(rename, tmp_path):
    body = "[a](<refs/my notes.md#top>), [b](refs/my%20notes.md), and refs/my notes.md.\n"
    plugin(tmp_path, {"skills/a/SKILL.md": body, "skills/a/refs/my notes.md": "# Top\n"})
    rename("my notes.md", "how")
    assert (
        tmp_path / "skills/a/SKILL.md"
    ).read_text() == "[a](<refs/how.md#top>), [b](refs/how.md), and refs/how.md.\n"


def test_a_file_that_moves_to_another_folder_takes_its_links_along(rename, tmp_path):
    files = {
        "SKILL.md": "[how](./how.md) ${CLAUDE_SKILL_DIR}/how.md\n",
        "how.md": "[back](SKILL.md#top) [why](refs/why.md) [me](how.md) [web](https://example.com)\n",
        "refs/why.md": "[how](../how.md)\n",
    }
    skill = write(plugin(tmp_path, {}) / "skills/a", files)
    rename("skills/a/how.md", "skills/a/refs/way.md")
    assert (skill / "SKILL.md").read_text() == "[how](./refs/way.md) ${CLAUDE_SKILL_DIR}/refs/way.md\n"
    assert (skill / "refs/way.md").read_text().startswith("[back](../SKILL.md#top) [why](why.md) [me](way.md) [web](h")
    assert (skill / "refs/why.md").read_text() == "[how](way.md)\n"


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("log-reader", "boss", "taken"),
        ("skill:a", "go", "taken"),
        ("log-reader", "Bad Name", "not a valid name"),
        ("log-reader", "../out", "not a valid name"),
        ("log-reader", "true", "not a valid name"),
        ("log-reader", "x" * 65, "limit is 64"),
        ("log-reader", "log-reader", "already"),
        ("a", "b", "names 2 components"),
        ("nobody", "b", "nothing is named"),
        ("how.md", "../../how.md", "not a valid place"),
    ],
)
def test_a_refusal_gives_its_reason_and_writes_nothing(run, tmp_path, old, new, reason):
    names = {AGENT: "log-reader", "agents/boss.md": "boss", "agents/a.md": "a", "skills/a/SKILL.md": "a"}
    plugin(tmp_path, {path: page(name) for path, name in names.items()})
    before = on_disk(write(tmp_path, {"commands/go.md": "Go.\n", "skills/a/how.md": "So.\n"}))
    result = run("rename", tmp_path, "--from", old, "--to", new)
    assert (result.exit_code, reason in result.stderr, on_disk(tmp_path)) == (2, True, before), result.stderr


def test_a_dry_run_prints_the_diff(run, tmp_path):
    before = on_disk(plugin(tmp_path, {AGENT: page("log-reader")}))
    printed = run("rename", tmp_path, "--from", "log-reader", "--to", "scout", "--dry-run").stdout
    assert "+name: scout" in printed and "rename to agents/scout.md" in printed
    assert on_disk(tmp_path) == before


def test_the_plugin_cache_is_never_written(run, home):
    root = plugin(home / ".claude/plugins/cache/shop/kit/1.0", {AGENT: page("log-reader")})
    assert "plugin cache" in run("rename", root, "--from", "log-reader", "--to", "scout").stderr
    assert (root / AGENT).exists()


def test_a_dismissed_finding_stays_dismissed(rename, tmp_path):
    pages = {f"agents/{a}.md": page(a, f"Start the `{b}` agent.\n") for a, b in (("ping", "pong"), ("pong", "ping"))}
    (loop,) = (each for each in load(plugin(tmp_path, pages)).findings if "loop" in each.rule)
    entry = f'[[dismissed]]\nrule = "{loop.rule}"\npath = "{loop.path}"\nsubject = "{loop.subject}"\n'
    before = load(write(tmp_path, {".skillscape.toml": entry})).findings
    rename("ping", "pinger")
    rename("pong", "ponger")
    assert [each.rule for each in load(tmp_path).findings] == [each.rule for each in before]


def test_a_whole_name_wins_over_a_shortened_one(rename, tmp_path):
    files = {"agents/pack-it-agent.md": page("pack-it-agent"), "skills/pack-it/SKILL.md": page("pack-it")}
    plugin(tmp_path, {**files, "README.md": "See pack-it.\n"})
    assert not rename("pack-it", "box-it")["left"]
    assert (tmp_path / "README.md").read_text() == "See box-it.\n"


@pytest.mark.parametrize("host", [".github", ".newer-host"])
def test_a_workflow_follows_beside_skills_for_another_host(rename, tmp_path, host):
    files = {f"{host}/skills/copy/SKILL.md": page("copy", "Ask `log-reader`."), ".github/workflows/ci.yml": AGENT}
    plugin(tmp_path, {AGENT: page("log-reader"), **files})
    assert [each["reason"] for each in rename("log-reader", "scout")["left"]] == ["in a copy"]
    assert (tmp_path / ".github/workflows/ci.yml").read_text() == "agents/scout.md"


@pytest.mark.parametrize("flags", [(), ("--all",)])
def test_a_place_in_a_utf_16_file_is_reported_and_left(rename, tmp_path, flags):
    content = "One.\r\nUse `log-reader`.\r\n".encode("utf-16")
    plugin(tmp_path, {AGENT: page("log-reader"), "README.md": content})
    [left] = rename("log-reader", "scout", *flags)["left"]
    assert (left["path"], left["line"], left["column"]) == ("README.md", 2, 6) and "UTF-16" in left["reason"]
    assert (tmp_path / "README.md").read_bytes() == content


def test_what_is_left_is_reported_where_it_is_afterwards(rename, tmp_path):
    plugin(tmp_path, {"skills/plan/SKILL.md": page("plan", "Type /plan to plan.\n", description="Maps.")})
    [left] = rename("plan", "road-map")["left"]
    line = (tmp_path / left["path"]).read_text().split("\n")[left["line"] - 1]
    assert line[left["column"] - 4 :] == "to plan."


def test_a_file_of_no_component_is_not_said_to_be_missing(run, tmp_path):
    plugin(tmp_path, {"hooks/start.sh": "true\n"})
    result = run("rename", tmp_path, "--from", "hooks/start.sh", "--to", "begin.sh")
    assert result.exit_code == 2 and "or a supporting file of one" in result.stderr
