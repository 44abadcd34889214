"""Trains the reader's two small networks on the project's own renders. Not in the wheel."""
