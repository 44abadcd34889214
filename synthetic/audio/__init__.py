"""Voices and the rooms that they shout in."""
