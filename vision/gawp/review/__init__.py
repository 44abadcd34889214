"""A filmed game, refereed and scored as the table page would have: its result, replays and report."""
