"""Labelled photos and videos: recording them, and scoring Gawp on them. Private."""
