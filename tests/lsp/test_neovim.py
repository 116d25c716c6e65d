import json
import os
import shlex
import shutil
import subprocess

import pytest

from tests.builders import write
from tests.editing import COMMAND, SHIP, environment, kit, sample_from_manual

pytestmark = pytest.mark.skipif(not shutil.which("nvim"), reason="Neovim is not installed")

SCRIPT = """
local function wait(what, is_done) assert(vim.wait(30000, is_done, 20), "timed out: " .. what) end
local serious = { severity = { min = vim.diagnostic.severity.WARN } }
local function alarms(buffer) return vim.diagnostic.get(buffer, serious) end
local function file() return vim.fn.expand("%:t") end

local function drive()
  local seen, skill = {}, vim.api.nvim_get_current_buf()
  wait("start", function() return next((vim.lsp.get_clients or vim.lsp.get_active_clients)()) end)
  vim.fn.search("kit:test-runner")
  vim.lsp.buf.definition()
  wait("definition", function() return file() == "test-runner.md" end)

  vim.api.nvim_buf_set_lines(0, 1, 2, true, { "name: other" })
  wait("an alarm", function() return alarms(skill)[1] end)
  local alarm = alarms(skill)[1]
  seen.marked = vim.api.nvim_buf_get_text(skill, alarm.lnum, alarm.col, alarm.end_lnum, alarm.end_col, {})[1]
  vim.api.nvim_buf_set_lines(0, 1, 2, true, { "name: test-runner" })
  wait("no alarm", function() return not alarms(skill)[1] end)

  vim.api.nvim_set_current_buf(skill)
  vim.fn.search("test-runner")
  vim.lsp.buf.rename("checker")
  wait("rename", function() return vim.fn.filereadable("agents/checker.md") == 1 end)
  vim.cmd("silent wall")
  return seen
end

vim.schedule(function()
  local _, result = pcall(drive)
  vim.fn.writefile({ vim.fn.json_encode(result) }, "../seen.json")
  vim.cmd("qall!")
end)
"""


def test_the_manuals_settings_in_a_real_editor(tmp_path):
    root = kit(tmp_path / "my kit")
    files = {
        "init.lua": sample_from_manual("lua", "skillscape"),
        "drive.lua": SCRIPT,
        "bin/skillscape": f'#!/bin/sh\nexec {shlex.join(COMMAND[:-1])} "$@"\n',
    }
    (write(tmp_path, files) / "bin/skillscape").chmod(0o755)
    command = ["nvim", "--headless", "-n", "-i", "NONE", "-u", "../init.lua", SHIP, "-c", "luafile ../drive.lua"]
    path = {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(command, cwd=root, env=environment() | path, stdin=subprocess.DEVNULL, timeout=180, check=True)
    assert json.loads((tmp_path / "seen.json").read_text()) == {"marked": "kit:test-runner"}
    assert '🚀🚀 Use the Task tool with subagent_type: "kit:checker" to' in (root / SHIP).read_text()
    assert "name: checker\n" in (root / "agents/checker.md").read_text()
    assert os.listdir(root / "agents") == ["checker.md"]
