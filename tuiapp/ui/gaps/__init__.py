"""The Route screen: the ranking for a request, and its gaps."""
