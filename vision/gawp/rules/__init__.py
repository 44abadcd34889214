"""Cards, matches and the games, as pure values. Private: the public API is `gawp.__all__`."""
