"""The referee's events and people's rulings become a game: seats, moves and the scoresheet."""
