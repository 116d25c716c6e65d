"""Rules about hooks, servers and the scripts that they run."""
