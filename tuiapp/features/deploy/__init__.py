"""Copying a nested library into a skills folder. `runs.py` is the way in; `docs/deploy.md` has the guarantees."""
