"""The table page, where Gawp is played. Private: the public API is `gawp.__all__`."""
