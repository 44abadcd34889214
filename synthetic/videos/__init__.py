"""Games, as scripts and as video."""
