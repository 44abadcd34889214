"""What a benchmark yields: a measured figure with its limits, or a whole table."""

from collections.abc import Sequence
from dataclasses import dataclass

HEADING = "| what | measured | limit | aim | from |\n|---|--:|--:|--:|---|"


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    unit: str
    limit: float | None = None
    aim: float | None = None
    detail: str = ""
    more_is_better: bool = False

    @property
    def missed(self) -> bool:
        if self.limit is None:
            return False
        return self.value < self.limit if self.more_is_better else self.value > self.limit

    def row(self) -> str:
        value, limit, aim = (self._spelt(number) for number in (self.value, self.limit, self.aim))
        value += " **missed**" if self.missed else ""
        return f"| {self.what} | {value} | {limit} | {aim} | {self.detail} |"

    def _spelt(self, number: float | None) -> str:
        if number is None:
            return ""
        return f"{round(number, 2 if abs(number) < 1 else 1 if abs(number) < 20 else 0):g}{self.unit}"


@dataclass(frozen=True)
class Table:
    """A table of the README. Its first row is the heading."""

    name: str
    rows: Sequence[Sequence[object]]
    align: str = ""  # Markdown's line under the heading; by default the columns after the first hold numbers

    def markdown(self) -> str:
        heading, *body = (f"| {' | '.join(map(str, row))} |" for row in self.rows)
        return "\n".join([heading, self.align or "|---|" + "--:|" * (len(self.rows[0]) - 1), *body])
