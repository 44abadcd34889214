"""Labelled photos: recording them, and scoring the reader. Private: the public API is `gawp.__all__`."""
