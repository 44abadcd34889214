"""Phones that ask for a seat in play. A seat comes with its hand, so the laptop must say yes."""

import secrets
from dataclasses import dataclass

from gawp.common import GawpError
from gawp.gotcha._state import MAX_PLAYERS
from gawp.web import Client, Message, Name, Room

NUMBERS = range(10, 60)


class AnswerTakeover(Message):
    name: Name
    number: int
    yes: bool


@dataclass(frozen=True, slots=True)
class Takeover:
    name: str
    number: int  # shown on the phone and on the laptop, so that people can see which phone is asking


class Takeovers:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._of_phone: dict[str, Takeover] = {}
        room.on("answer_takeover", AnswerTakeover, self._answer)
        room.on("cancel_takeover", Message, lambda phone, _: self.forget(phone), phones=True)

    def seen_by(self, client: Client) -> list[Takeover]:
        return [asked for phone, asked in self._of_phone.items() if client.is_host or phone == client.id]

    def ask(self, phone: Client, name: str) -> None:
        if any(asked.name == name for asked in self.seen_by(phone)):
            return
        if phone.id not in self._of_phone and len(self._of_phone) >= MAX_PLAYERS:
            raise GawpError("Too many phones are waiting. Answer them on the laptop first.")
        in_use = {asked.number for asked in self._of_phone.values()}
        self._of_phone[phone.id] = Takeover(name, secrets.choice([n for n in NUMBERS if n not in in_use]))

    def forget(self, phone: Client) -> None:
        self._of_phone.pop(phone.id, None)

    def _answer(self, _: Client, answer: AnswerTakeover) -> None:
        answered = Takeover(answer.name, answer.number)
        phone = next((phone for phone, asked in self._of_phone.items() if asked == answered), None)
        if phone is None:
            return
        if answer.yes:
            self._room.seats.free(answer.name)
            self._room.seats.sit(phone, answer.name)
        else:
            self._room.tell({"type": "notice", "message": "The laptop said no."}, lambda to: to.id == phone)
        del self._of_phone[phone]
