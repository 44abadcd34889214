"""Key presses in the terminal, without waiting for them or for Enter."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def key_presses() -> Iterator[Callable[[], str]]:
        """Give a function that returns the keys pressed since it was last called."""

        def pressed() -> str:
            keys = ""
            while msvcrt.kbhit():
                keys += msvcrt.getwch()
            return keys

        yield pressed

else:
    import select
    import termios
    import tty

    @contextmanager
    def key_presses() -> Iterator[Callable[[], str]]:
        """Give a function that returns the keys pressed since it was last called."""
        terminal = _own_terminal()
        if terminal is None:
            yield lambda: ""
            return
        settings = termios.tcgetattr(terminal)
        tty.setcbreak(terminal)
        try:
            yield lambda: _read(terminal)
        finally:
            with suppress(termios.error):  # its window may have been closed
                termios.tcsetattr(terminal, termios.TCSAFLUSH, settings)

    def _read(terminal: int) -> str:
        waiting = select.select([terminal], [], [], 0)[0]
        return os.read(terminal, 1024).decode(errors="ignore") if waiting else ""

    def _own_terminal() -> int | None:
        """Return standard input, if it is a terminal that we may use: touching it stops a background job."""
        if sys.stdin is None or not sys.stdin.isatty():
            return None
        with suppress(OSError):  # not our controlling terminal, so job control does not apply
            if os.tcgetpgrp(sys.stdin.fileno()) != os.getpgrp():
                return None
        return sys.stdin.fileno()
