"""Where a text asks or stops, and under which condition. Only a run-through needs this, so it is read on demand."""
