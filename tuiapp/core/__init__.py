"""The analysis library. It imports no interface library."""
