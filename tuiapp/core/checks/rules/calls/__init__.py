"""Rules about calls and chains."""
