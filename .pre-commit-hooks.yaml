- id: skillscape
  name: skillscape check
  description: Find what will break in Claude Code plugins, skills, agents and hooks.
  entry: skillscape check
  language: python
  # Removing or renaming one file can break another, so the whole repository is checked each time.
  pass_filenames: false
  always_run: true
