"""What really happened, read from the transcripts that Claude Code keeps."""
