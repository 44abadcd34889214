"""One name for one thing."""

import ast
from collections import Counter
from pathlib import Path

import gawp


def test_no_two_classes_share_a_name():
    modules = (ast.parse(path.read_bytes()) for path in Path(gawp.__file__).parent.rglob("*.py"))
    classes = (node for module in modules for node in ast.walk(module) if isinstance(node, ast.ClassDef))
    counts = Counter(node.name.lstrip("_") for node in classes)
    assert "Card" in counts
    assert [name for name, count in counts.items() if count > 1] == []
