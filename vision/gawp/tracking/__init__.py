"""Frames become observations: the camera's aim, what lies in each place, and the hands. Knows no game."""
