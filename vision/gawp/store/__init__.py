"""The event log and profiles. Private: the public API is `gawp.__all__`."""
