"""The error that users are meant to read."""


class GawpError(Exception):
    """Bad input or a fault outside the program. The message is one line: what, why, and the cure."""
