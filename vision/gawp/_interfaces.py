"""Loads a package's interface name by name, so that `gawp check RYB YBR` never waits for OpenCV."""

import ast
import sys
from collections.abc import Callable
from pathlib import Path


def load_on_first_use(package: str) -> Callable[[str], object]:
    """Return a `__getattr__` for a package whose `__init__.py` imports its interface under TYPE_CHECKING."""
    source = ast.parse(Path(sys.modules[package].__file__ or "").read_bytes())
    origins = {
        alias.asname or alias.name: (statement.module or "", alias.name)
        for block in source.body
        if isinstance(block, ast.If)
        for statement in block.body
        if isinstance(statement, ast.ImportFrom)
        for alias in statement.names
    }

    def load(name: str) -> object:
        if name not in origins:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module, attribute = origins[name]
        return getattr(__import__(module, fromlist=[attribute]), attribute)

    return load
