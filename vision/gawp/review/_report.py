"""A review as a web page that opens from the disk: the result, then each call with its reason and clip."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from pathlib import Path

from gawp.common import GawpError
from gawp.drawing import render_report
from gawp.review._annotation import FRAME_SECONDS, annotate_video
from gawp.review._footage import Progress
from gawp.review._scoring import Review
from gawp.rules import Call, count_cards, match_name
from gawp.store import make_folder, write_whole

PAGE, VIDEO = "index.html", "annotated.mp4"
_SIGNATURE = '<meta name="generator" content="gawp review">'
_REMARKS = ("no_match", "covered", "round", "out")  # the calls without a clip that belong in a timeline


def check_folder(folder: Path, video: Path) -> None:
    """Raise a GawpError unless a report can be written there, and would replace nothing but an earlier
    report.
    """
    page, annotated = make_folder(folder) / PAGE, folder / VIDEO
    if annotated.exists() and video.exists() and annotated.samefile(video):
        raise GawpError(f"{video}: the annotated video would replace it. Choose another folder for --out")
    if page.exists():
        with page.open("rb") as file:
            if _SIGNATURE.encode() not in file.read(1000):
                raise GawpError(
                    f"{page} is not a report of Gawp's, and would be replaced. Choose another folder"
                )
    trial = folder / ".gawp-trial"
    write_whole(trial, b"")
    trial.unlink()


def write_reports(reviews: Sequence[Review], folder: Path, progress: Progress) -> list[Path]:
    """Write the first game's report in the folder, and each later one's in a folder of its own within it."""
    folders = [Path(f"game-{number}" if number > 1 else "") for number in range(1, len(reviews) + 1)]
    for review, own in zip(reviews, folders, strict=True):
        check_folder(folder / own, review.footage.video)
    for number, (review, own) in enumerate(zip(reviews, folders, strict=True), 1):
        up = "../" * len(own.parts)
        links = {
            at: f"{up}{(other / PAGE).as_posix()}" for at, other in enumerate(folders, 1) if at != number
        }
        posters = annotate_video(review.footage, review, folder / own / VIDEO, progress)
        write_whole(folder / own / PAGE, _page(review, posters, number, links))
    return [folder / own / PAGE for own in folders]


def _page(review: Review, posters: Mapping[int, bytes], number: int, other_games: Mapping[int, str]) -> bytes:
    footage = review.footage
    calls = [(moment.span.called, moment, "") for moment in review.moments]
    remarks = [(call.t, None, call.text) for call in review.game.remarks if call.kind in _REMARKS]
    return render_report(
        "review/report.html",
        title=f"{review.game.settings.rules.title}, {footage.filmed.day} {footage.filmed:%B %Y}",
        review=review,
        footage=footage,
        timeline=sorted([*calls, *remarks], key=itemgetter(0)),
        heading=_heading,
        posters=posters,
        video=VIDEO,
        frame_seconds=max(FRAME_SECONDS, footage.frame_seconds),
        number=number,
        other_games=other_games,
    )


def _heading(call: Call, review: Review) -> str:
    """Return a call's heading. A wrong take's own words repeat its reasons, and give stale orders."""
    if call.kind != "wrong" or not call.reasons:
        return call.text
    cost = (
        ""
        if call.player is None or not call.change
        else f" It costs {review.names[call.player]} {count_cards(-call.change)}."
    )
    return f"Not a {match_name(review.game.settings.rules.match_size)}.{cost}"
