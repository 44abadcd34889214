"""Questions about cards that change no score: do these match, and what is in this photo?"""

import base64
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import combinations
from typing import Any

from pydantic import BaseModel, ValidationError

from gawp.capture import load_photo
from gawp.common import GawpError
from gawp.reading import Profile, scan_photo
from gawp.replay import as_jpeg
from gawp.rules import Card, judge, match_name
from gawp.store import Log
from gawp.web import Client, error_for_page, warning_for_page

# The number is the version of the format. The picture is kept apart, since it never changes.
_PHOTO_KEY, _PICTURE_KEY = "disputed photo 1", "disputed picture 1"
_STALE_SECONDS = 3600  # No argument lasts longer.


def check(asked: Sequence[str], size: int | None) -> dict[str, Any]:
    """Return the verdict on two or three cards, in a game that looks for matches of that size, or in none."""
    cards = [Card.parse(text) for text in asked]
    verdict = judge(cards)
    valid, text = verdict.valid, f"{'A' if verdict.valid else 'Not a'} {match_name(len(cards))}"
    if len(cards) == 3 and size == 2:
        closest = max(combinations(cards, 2), key=lambda two: sum(why.holds for why in judge(two).reasons))
        cards, verdict = list(closest), judge(closest)
        valid, text = verdict.valid, "These two are a pair" if verdict.valid else "No two are a pair"
    elif len(cards) == 2 and size == 3 and valid:
        valid, text = False, "A pair, but this game needs three"
    return {
        "asked": asked,
        "size": size,
        "valid": valid,
        "text": text,
        "cards": [cards[index].colours for index in verdict.order],
        "reasons": [asdict(reason) for reason in verdict.reasons],
    }


class PhotoCard(BaseModel):
    id: int
    colours: str | None
    corners: list[tuple[float, float]]


class DisputedPhoto(BaseModel):
    """Its cards but not its matches: a photo of the whole table must give nothing away."""

    id: str
    at: float
    sender: str  # the device
    player: str | None
    width: int
    height: int
    cards: list[PhotoCard]
    warnings: list[str]
    chosen: list[int]


def read_photo(data: bytes, profile: Profile | None, sender: Client) -> tuple[DisputedPhoto, str]:
    """Return the photo's cards, and its picture as a data URL."""
    try:
        loaded = load_photo(data)
    except GawpError as error:
        raise GawpError(error_for_page(error)) from None
    table = scan_photo(loaded, profile)
    photo = DisputedPhoto(
        id=secrets.token_hex(8),
        at=time.time(),
        sender=sender.id,
        player=sender.seat,
        width=table.width,
        height=table.height,
        cards=[PhotoCard.model_validate(seen.to_json()) for seen in table.cards],
        warnings=[warning_for_page(warning) for warning in table.warnings],
        chosen=[seen.id for seen in table.cards] if len(table.cards) in (2, 3) else [],
    )
    return photo, "data:image/jpeg;base64," + base64.b64encode(as_jpeg(loaded.image)).decode()


class Dispute:
    """The one photo that is being argued over. Every screen sees the same cards chosen and corrected."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._photo: DisputedPhoto | None = None
        self.picture = str(log.recall(_PICTURE_KEY) or "")
        with suppress(ValidationError):
            self._photo = DisputedPhoto.model_validate(log.recall(_PHOTO_KEY))
        if self._photo and time.time() - self._photo.at > _STALE_SECONDS:
            self.close()

    @property
    def id(self) -> str | None:
        return self._photo.id if self._photo else None

    def open(self, photo: DisputedPhoto, picture: str) -> None:
        self._photo, self.picture = photo, picture
        self._keep(picture=True)

    def may_close(self, client: Client) -> bool:
        """Return whether that page may close the photo for everybody: only its sender and the laptop may."""
        return client.is_host or (self._photo is not None and self._photo.sender == client.id)

    def close(self) -> None:
        if self._photo:
            self._photo, self.picture = None, ""
            self._keep(picture=True)

    def choose(self, numbers: Sequence[int]) -> None:
        if self._photo:
            known = {card.id for card in self._photo.cards}
            self._photo.chosen = [number for number in dict.fromkeys(numbers) if number in known]
            self._keep()

    def correct(self, number: int, card: Card) -> None:
        for seen in self._photo.cards if self._photo else ():
            if seen.id == number:
                seen.colours = card.colours
                self._keep()

    def view(self, client: Client, size: int | None) -> dict[str, Any] | None:
        if (photo := self._photo) is None:
            return None
        colours = {card.id: card.colours for card in photo.cards}
        faces = [face for number in photo.chosen if (face := colours.get(number))]
        return photo.model_dump(exclude={"sender", "at"}) | {
            "mine": photo.sender == client.id,
            "verdict": check(faces, size) if len(faces) == len(photo.chosen) > 1 else None,
        }

    def _keep(self, picture: bool = False) -> None:
        with suppress(GawpError):  # On a full disk it lasts only until Gawp stops.
            if picture:
                self._log.remember(_PICTURE_KEY, self.picture)
            self._log.remember(_PHOTO_KEY, self._photo and self._photo.model_dump(mode="json"))
