"""Gotcha!, the second game. Private: the public API is `gawp.__all__`."""
