"""Whether the wording around a name makes it a call. `docs/calls.md` describes the method."""
