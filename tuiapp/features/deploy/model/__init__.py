"""The plain values of a deploy: the request, the plan and the stored formats."""
