"""Decks, tables and still photos of them."""
