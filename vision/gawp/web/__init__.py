"""The server and the table page. Private: the public API is `gawp.__all__`."""
