"""The table page's memory: replays, past games, standings, reviews of videos and saved mistakes."""
