"""Stand-ins for cameras, streams and microphones."""
