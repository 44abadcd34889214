"""The routes under learn/. They keep nothing: a learner's times and misses stay in their own browser."""

from functools import cache
from pathlib import Path
from random import Random
from typing import Literal

from pydantic import Field
from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from gawp.rules import Card
from gawp.web import Message, parse
from gawp.web.learn._coaching import explain
from gawp.web.learn._lesson import LESSON
from gawp.web.learn._practice import COPIES, deal_puzzle

MAX_CARDS = 24  # the fullest table of any game


class PracticeDeal(Message):
    size: int = Field(2, ge=2, le=3)
    count: int = Field(15, ge=3, le=MAX_CARDS)
    missed: str = ""  # patterns, between commas
    last: str | None = None


class PracticeTry(Message):
    cards: str = Field(max_length=len("RYB,YBR,BRY"))


class Printing(Message):
    paper: Literal["a4", "letter"] = "a4"
    low_ink: bool = False
    backs: bool = False
    marks: bool = False


def _json(value: object) -> Response:
    return Response(to_json(value), media_type="application/json")


async def _lesson(_: Request) -> Response:
    return _json(LESSON)


async def _deal(request: Request) -> Response:
    deal = parse(PracticeDeal, dict(request.query_params))
    return _json(deal_puzzle(deal.size, deal.count, deal.missed.split(","), deal.last, Random()))


async def _judge(request: Request) -> Response:
    take = parse(PracticeTry, dict(request.query_params))
    return _json(explain([Card.parse(text) for text in take.cards.split(",")]))


def _deck(request: Request) -> Response:
    """Serve the printable deck. Not async, so it is drawn on another thread and holds up no buzzer."""
    pdf = _pdf(**dict(parse(Printing, dict(request.query_params))))
    attachment = {"content-disposition": 'attachment; filename="gawp-cards.pdf"'}
    return Response(pdf, media_type="application/pdf", headers=attachment)


@cache
def _pdf(paper: str, low_ink: bool, backs: bool, marks: bool) -> bytes:
    from gawp.artwork import deck_pdf  # Slow to import, and seldom needed.

    return deck_pdf(paper, COPIES, backs, marks, low_ink)


LEARN = Mount(
    "/learn",
    routes=[
        Route("/lesson", _lesson),
        Route("/deal", _deal),
        Route("/judge", _judge),
        Route("/deck.pdf", _deck),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ],
)
