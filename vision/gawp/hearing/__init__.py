"""Audio in, shouts out. Private: the public API is `gawp.__all__`."""
