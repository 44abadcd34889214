"""Rendered decks, tables and games with known answers, for tests and training. Not in the wheel."""
