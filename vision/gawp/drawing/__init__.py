"""Marks on pictures: stills of a take, and what the tracker believes."""
