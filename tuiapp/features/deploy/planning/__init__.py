"""Stage 3: deciding what a deploy or a rollback will do. Nothing here writes to the target."""
