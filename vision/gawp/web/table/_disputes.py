"""Questions about cards that change no score: do these match, and what is in this photo?"""

import base64
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from gawp._scan import scan_photo
from gawp.capture._photos import load_photo
from gawp.reading._look import Look
from gawp.rules._calls import match_name
from gawp.rules._cards import Card
from gawp.rules._verdicts import judge
from gawp.web.table._lookout import as_jpeg


def check(asked: Sequence[str]) -> dict[str, Any]:
    cards = [Card.parse(text) for text in asked]
    verdict = judge(cards)
    return {
        "asked": asked,
        "valid": verdict.valid,
        "text": f"{'A' if verdict.valid else 'Not a'} {match_name(len(cards))}",
        "cards": [cards[index].colours for index in verdict.order],
        "reasons": [asdict(reason) for reason in verdict.reasons],
    }


def read_photo(data: bytes, profile: Look | None) -> dict[str, Any]:
    """Its cards but not its matches: a photo of the whole table must give nothing away."""
    photo = load_photo(data)
    table = scan_photo(photo, profile)
    return {
        "picture": "data:image/jpeg;base64," + base64.b64encode(as_jpeg(photo.image)).decode(),
        "width": table.width,
        "height": table.height,
        "cards": [{"key": seen.id, **seen.to_json()} for seen in table.cards],
        "warnings": [warning.message for warning in table.warnings],
    }
