"""JSON that a person has edited."""

import json
import re

# Strings are matched so as to be left alone.
_SLIPS = re.compile(r'("(?:\\.|[^"\\])*"?)|//.*|,(?=\s*[\]}])')
_STRAIGHT_QUOTES = str.maketrans("“”„", '"""')


def parse_edited_json(text: str) -> object:
    """JSON as people leave it: with comments, a comma after the last item, or an editor's curly quotes."""
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        text = text.translate(_STRAIGHT_QUOTES)
    for _ in range(2):  # a comment may stand between a last comma and its bracket
        text = _SLIPS.sub(lambda found: found[1] or " ", text)
    return json.loads(text)
