import json

from tests.transcript_builders import Session, agent_run
from tuiapp.core.facts.cache import cache_folder

INSTALLED = "/home/user/.claude/plugins/cache/market/release-kit/1.2.0"
SECRET = "sk-planted-5ecret"


def shipping(name="s1", day="2026-03-02"):
    session = Session(name, day).types("release-kit:ship").read(f"{INSTALLED}/skills/ship/references/publishing.md")
    return session.unknown_agent("planner").agent("release-kit:planner").agent("Explore")


def test_the_text_says_where_runs_differ_from_the_plugin(run, sample, home):
    shipping().hook_error("SessionStart", "git describe --tags --abbrev=0").save(home / ".claude")
    text = " ".join(run("usage", sample).output.split())
    for expected in (
        "skill ship 1 1 0 0 0 2026-03-0",
        "agent planner, 1× from release-kit:ship: the prefix is missing; its name is release-kit:planner",
        "skills/ship/SKILL.md:23",
        "SessionStart hooks/hooks.json:4 1 error",
        "ship → release-kit:planner seen 1×",
        "ship → release-kit:changelog not seen",
        "ship → Explore 1× while it was active",
        "publishing.md read 1× skills/ship/references/styles.md no read seen",
        "No use seen in 1 transcript since 2026-03-0",
    ):
        assert expected in text
    assert "never" not in text


def test_json_and_since(run, sample, tmp_path):
    shipping().save(tmp_path)
    shipping("s2", "2026-03-20").save(tmp_path)

    def counts(*flags):
        data = json.loads(run("usage", sample, "--transcripts", tmp_path, "--format", "json", *flags).output)
        own = {(each["kind"], each["name"], each["path"]): each["uses"] for each in data["components"]}
        other = {each["name"]: (each["uses"], each["failed"]) for each in data["elsewhere"]}
        return data["transcripts"], own["skill", "ship", "skills/ship/SKILL.md"], other, data["tokens"]["input_tokens"]

    assert counts() == (2, 2, {"Explore": (2, 0), "planner": (0, 2)}, 8)
    assert counts("--since", "2026-03-10") == (1, 1, {"Explore": (1, 0), "planner": (0, 1)}, 4)
    assert counts("--since", "2027-01-01") == (0, 0, {}, 0)


def test_no_transcripts_is_a_clear_message(run, sample, home):
    result = run("usage", sample)
    assert result.exit_code == 2
    assert f"no transcripts in {home}/.claude/projects" in result.output
    assert "--transcripts DIR" in result.output


def test_a_planted_secret_is_in_no_output_and_no_cache(run, sample, tmp_path):
    session = Session(SECRET, cwd=f"/work/{SECRET}", gitBranch=SECRET).prompt(SECRET)
    session.types("release-kit:ship", f"/{SECRET}/skills/ship", SECRET).body(None, SECRET)
    session.answer({"type": "text", "text": SECRET}, {"type": "thinking", "thinking": SECRET}, id=SECRET)
    session.call("Skill", {"skill": f"release-kit:hotfix {SECRET}", "args": SECRET}, text=SECRET)
    session.call("SlashCommand", {"command": f"/release {SECRET}"}, error=f"Unknown skill: {SECRET}")
    session.call("Agent", {"subagent_type": f"use KEY={SECRET}", "prompt": SECRET}, result={"agentId": SECRET})
    session.call("Bash", {"command": f"KEY={SECRET} sh {INSTALLED}/{SECRET}.sh"}, text=SECRET)
    session.read(f"/{SECRET}/skills/ship/{SECRET}").read(f"{INSTALLED}/{SECRET}", answered=False)
    session.hook_error("Stop", f"curl {SECRET}", stderr=SECRET).stop_summary([SECRET], SECRET, SECRET)
    session.add("system", subtype="informational", content=f"Unknown command: /{SECRET}")
    files = [session.save(tmp_path), agent_run(SECRET).answer().save(tmp_path)]
    with files[0].open("a") as file:
        file.write(f'broken {SECRET}\n{{"half": "{SECRET}')
    before = [(each.read_bytes(), each.stat().st_mtime_ns) for each in files]

    outputs = [run("usage", sample, "--transcripts", tmp_path, "--format", each).output for each in ("text", "json")]
    caches = [each.read_bytes().decode("latin-1") + each.name for each in cache_folder().iterdir()]
    assert "Skipped 1 broken line" in outputs[0]
    assert any("release-kit:hotfix" in each for each in caches)
    assert not any("5ecret" in each for each in outputs + caches)
    assert [(each.read_bytes(), each.stat().st_mtime_ns) for each in files] == before


def test_check_does_not_depend_on_transcripts_even_with_the_setting(run, sample, home):
    without = run("check", sample).output
    (sample / ".skillscape.toml").write_text("usage = true\n")
    shipping().save(home / ".claude")
    assert run("check", sample).output == without
