"""Files, cameras and streams in, pictures out. Private: the public API is `gawp.__all__`."""
