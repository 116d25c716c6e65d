"""What every JSON report shares."""

SCHEMA = 1

Data = dict[str, object]
