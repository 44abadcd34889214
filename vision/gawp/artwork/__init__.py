"""The printable deck, overlays and the demo. Private: the public API is `gawp.__all__`."""
