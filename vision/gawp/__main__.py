"""`python -m gawp`, for when the `gawp` command is not on the path."""

from gawp.cli import main

if __name__ == "__main__":
    main()
