"""The Gaps screen."""
