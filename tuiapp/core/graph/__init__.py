"""Who calls whom: references, name resolution and agent chains."""
