"""Observations become events: who took which cards, and what the table shows."""
