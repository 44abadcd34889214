"""A film, refereed and scored as the table page would have: its games, replays and reports."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.review._film import Film, Hear, WhichGameError
    from gawp.review._footage import Progress
    from gawp.review._report import VIDEO, check_folder, write_reports
    from gawp.review._saving import cut_clips, save_reviews
    from gawp.review._scoring import Review
    from gawp.review._seats import COMPASS
    from gawp.review._terms import ReviewSettings
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "COMPASS", "VIDEO", "Film", "Hear", "Progress", "Review", "ReviewSettings", "WhichGameError",
    "check_folder", "cut_clips", "save_reviews", "write_reports",
]  # fmt: skip
