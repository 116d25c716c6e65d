"""From a layout and parsed files to a snapshot."""
