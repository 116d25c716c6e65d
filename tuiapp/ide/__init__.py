"""Questions and edits for an author: each refactoring takes a snapshot and returns an `Edit`, and writes nothing."""
