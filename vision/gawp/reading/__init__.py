"""One image in, one Table out. Private: the public API is `gawp.__all__`."""
