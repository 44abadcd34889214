"""Frames over time in, events out. Private: the public API is `gawp.__all__`."""
