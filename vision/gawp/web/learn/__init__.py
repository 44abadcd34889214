"""How to play, practice and printing: pages that need no cards and no camera. Private."""
