"""The public names that are not the rules' or the reader's own: thin, so that what is behind can change."""

from gawp._api._evaluation import evaluate
from gawp._api._events import Event, Missed, NoMatch, Notice, TableSettled, Take
from gawp._api._photos import annotate, scan
from gawp._api._refereeing import Referee, watch

__all__ = [
    "Event",
    "Missed",
    "NoMatch",
    "Notice",
    "Referee",
    "TableSettled",
    "Take",
    "annotate",
    "evaluate",
    "scan",
    "watch",
]
