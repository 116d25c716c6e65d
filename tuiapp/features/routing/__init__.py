"""Which skill, command or agent answers a request, by the words of its name and description."""
