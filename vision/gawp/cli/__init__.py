"""The commands. Private: the public API is `gawp.__all__`."""
