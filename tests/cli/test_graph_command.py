import json
import re

import pytest

from tests.builders import page, plugin, write
from tests.call_builders import agents, may_call, starts


@pytest.fixture
def kit(tmp_path):
    files = {
        "commands/release.md": page("release", "Run Skill(kit:ship).\n"),
        "skills/ship/SKILL.md": page("ship", starts("kit:planner")),
        "agents/planner.md": page("planner", starts("kit:tester")),
        "agents/tester.md": page("tester", starts("kit:planner")),
        "agents/idle.md": page("idle"),
    }
    return plugin(tmp_path, files)


@pytest.fixture
def graph(run):
    return lambda *arguments: json.loads(run("graph", *arguments, "--format", "json").stdout)


def test_json_has_each_call_with_its_line_the_cycles_and_what_nothing_reaches(graph, kit):
    result = graph(kit)
    assert sorted((edge["from"], edge["to"], edge["line"], edge["cycle"]) for edge in result["edges"]) == [
        ("agents/planner.md", "agents/tester.md", 5, True),
        ("agents/tester.md", "agents/planner.md", 5, True),
        ("commands/release.md", "skills/ship/SKILL.md", 5, False),
        ("skills/ship/SKILL.md", "agents/planner.md", 5, False),
    ]
    assert result["cycles"] == [["agents/planner.md", "agents/tester.md"]]
    assert (result["schema"], result["unreached"], len(result["nodes"])) == (1, ["agents/idle.md"], 5)


def test_a_possible_call_is_marked_in_each_format_and_can_be_left_out(run, graph, tmp_path):
    root = plugin(
        tmp_path, {"commands/go.md": page("go", may_call("kit:notes")), "skills/notes/SKILL.md": page("notes")}
    )
    assert re.search(r"⇢ notes .* possible call", run("graph", root).stdout)
    assert "-. possible .->" in run("graph", root, "--format", "mermaid").stdout
    assert "[style=dashed];" in run("graph", root, "--format", "dot").stdout
    assert "⇢" not in run("graph", root, "--no-possible").stdout
    assert graph(root)["edges"] == []
    assert [(each["relation"], each["possible"]) for each in graph(root, "--possible")["edges"]] == [("mentions", True)]


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        (("--from", "ship"), ["ship", "planner", "tester"]),
        (("--from", "release", "--depth", 1), ["release", "ship"]),
        (("--to", "ship"), ["ship", "release"]),
        (("--from", "ship", "--to", "ship", "--depth", 1), ["ship", "planner", "release"]),
        (("--from", "idle"), ["idle"]),
    ],
)
def test_a_part_of_the_graph(graph, kit, flags, names):
    result = graph(kit, *flags)
    assert [node["name"] for node in result["nodes"]] == names
    assert {edge[end] for edge in result["edges"] for end in ("from", "to")} <= {node["id"] for node in result["nodes"]}


def test_text_lists_each_call_under_its_caller(run, kit):
    text = run("graph", kit).stdout
    assert re.search(r"kit:ship \(skill\)\n  → planner +agent +skills/ship/SKILL.md:5\n", text)
    assert text.endswith("can type\n  kit:idle (agent)\n")


def test_direct_calls_come_first_with_every_line(run, kit):
    write(kit, {"agents/idle.md": page("idle", starts("kit:planner") + "\n" + starts("kit:planner"))})
    direct, further = run("graph", kit, "--to", "planner").stdout.split("Further away")
    assert "3 direct callers of kit:planner (agent)" in direct
    assert sorted(re.findall(r"← (\w+)", direct)) == ["idle", "ship", "tester"]
    assert len(set(re.findall(r"idle.md:\d+", direct))) == 2
    assert sorted(re.findall(r"→ (\w+)", further)) == ["ship", "tester"]
    text = run("graph", kit, "--from", "ship", "--depth", 1).stdout
    assert "1 direct callee of kit:ship (skill)\n  → planner  agent  skills/ship/SKILL.md:5\n" in text
    assert "Further away" not in text


@pytest.mark.parametrize("path", ["skills/lead/SKILL.md", "commands/lead.md", "agents/lead.md"])
def test_a_call_in_a_later_section_is_in_no_phase(run, kit, path):
    headings = ["## Phase 1: Plan", "### Details", "## How to delegate", "### Hints", "## Phase 2: Check"]
    write(kit, {path: page("lead", "".join(f"{each}\n\n{starts('kit:idle')}\n" for each in headings))})
    text = run("graph", kit, "--to", "idle").stdout.partition("Named in")[0]
    assert re.findall(r"\.md:\d+ *(.*)", text) == ["in Plan", "in Plan", "", "", "in Check"]


def test_calls_to_no_component_are_nodes_of_their_own_kinds(graph, tmp_path):
    body = starts("kit:tster", "general-purpose", "kit:handler-${kind}")
    body += "Dispatch a general-purpose subagent with the prompt in [review-prompt.md](review-prompt.md).\n"
    files = {"skills/ship/SKILL.md": page("ship", body), "skills/ship/review-prompt.md": "Review it.\n"}
    nodes = graph(plugin(tmp_path, {**files, "agents/tester.md": page("tester")}), "--from", "ship")["nodes"]
    assert sorted(node["kind"] for node in nodes) == ["dynamic", "external", "missing", "prompt", "skill"]
    assert "tester" in next(node["nearest"] for node in nodes if node["kind"] == "missing")


def test_files_saved_with_a_bom_and_crlf_give_the_same_graph(graph, kit):
    clean = graph(kit)
    for path in kit.rglob("*.md"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().rstrip().replace(b"\n", b" \r\n"))
    assert graph(kit) == clean


def test_an_unknown_name_lists_the_nearest(run, kit):
    result = run("graph", kit, "--from", "shipp")
    assert (result.exit_code, "nearest: ship" in result.stderr) == (2, True)


def test_exports_keep_any_name_inside_its_label(run, tmp_path):
    name = """'end"] --> x; <b>#1 \\ `é&'"""
    write(agents(tmp_path, {"aa": ["bb"]}), {".claude/agents/odd.md": page(name, starts("aa"))})
    mermaid = run("graph", tmp_path, "--format", "mermaid").stdout
    assert '  n2[["end#34;#93; --#62; x#59; #60;b#62;#35;1 #92; #96;é#38;"]]\n' in mermaid
    assert mermaid.endswith("  n0 --> n1\n  n2 --> n0\n")
    dot = run("graph", tmp_path, "--format", "dot").stdout
    assert '  n2 [label="end\\"] --> x; <b>#1 \\\\ `é&amp;", ' in dot
    assert dot.endswith("  n0 -> n1;\n  n2 -> n0;\n}\n")
