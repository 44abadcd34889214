"""A review as a web page that opens from the disk: the result, then each call with its reason and clip."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path

from gawp._durations import clock
from gawp._errors import GawpError
from gawp.artwork._palette import INK_COLOURS, LETTER_COLOURS
from gawp.review._annotation import FRAME_SECONDS, annotate_video
from gawp.review._footage import Footage, Progress
from gawp.review._scoring import Moment, Review
from gawp.rules._calls import Call, count_cards, match_name
from gawp.store._files import make_folder, write_whole

PAGE, VIDEO = "index.html", "annotated.mp4"
_SIGNATURE = '<meta name="generator" content="gawp review">'
_REMARKS = ("no_match", "covered", "round", "out")  # the calls without a clip that belong in a timeline
_UNREAD = '<text x="50" y="88" font-size="52">?</text>'
_LOADS_NOTHING = (
    "default-src 'none'; img-src data:; media-src 'self' file:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'"
)


def check_folder(folder: Path, video: Path) -> None:
    """Before the long wait: a report must be writable there, and replace nothing but an earlier report."""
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
    for review, own in zip(reviews, folders, strict=True):
        up = "../" * len(own.parts)
        links = [f"{up}{(other / PAGE).as_posix()}" if other != own else None for other in folders]
        posters = annotate_video(review.footage, review, folder / own / VIDEO, progress)
        page = "\n".join(_page(review.footage, review, posters, links))
        write_whole(folder / own / PAGE, page.encode(errors="replace"))
    return [folder / own / PAGE for own in folders]


def _page(
    footage: Footage, review: Review, posters: Mapping[int, bytes], links: Sequence[str | None]
) -> Iterator[str]:
    """`links` lead to the report of each game that was reviewed with it, and are None for this one."""
    style, script = (
        files("gawp.review").joinpath(f"report.{kind}").read_text("utf-8") for kind in ("css", "js")
    )
    title = f"{review.game.settings.rules.title}, {footage.filmed.day} {footage.filmed:%B %Y}"
    yield f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">{_SIGNATURE}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_LOADS_NOTHING}">
<title>Gawp: {escape(title)}</title><style>{style}</style></head>
<body data-frame="{max(FRAME_SECONDS, footage.frame_seconds):.4f}">
<p class="muted">{escape(title)} · <bdi>{escape(footage.video.name)}</bdi> · {clock(footage.seconds)}</p>
<h1>{escape(review.headline)}</h1><ul class="scores">"""
    for name, score in review.scores.items():
        mark = ' class="winner"' if name in review.winners else ""
        yield f"<li{mark}><bdi>{escape(name)}</bdi> <b>{score}</b></li>"
    yield '</ul><div class="notes">'
    if review.questions:
        times = ", ".join(f'<a href="#call-{m.call.id}">{clock(m.span.called)}</a>' for m in review.questions)
        yield f"<p>Open questions, which score nothing until they are answered: {times}.</p>"
    yield from (f"<p>{escape(note)}</p>" for note in review.notes)
    others = [f'<a href="{link}">game {number}</a>' for number, link in enumerate(links, 1) if link]
    if others:
        yield f"<p>This is game {links.index(None) + 1}. See also {', '.join(others)}.</p>"
    yield f'<p><a href="{VIDEO}">The whole game, annotated</a></p></div><h2>Timeline</h2><div class="track">'
    for moment in review.moments:
        place, label = (
            100 * (moment.span.called - footage.start) / max(footage.seconds, 1),
            escape(moment.call.text),
        )
        yield (
            f'<a class="{moment.outcome}" href="#call-{moment.call.id}" style="left: {place:.1f}%" '
            f'title="{label}" aria-label="{label}"></a>'
        )
    entries = [(m.span.called, _call(m, review, posters.get(m.call.id))) for m in review.moments]
    entries += [(call.t, _remark(call)) for call in review.game.remarks if call.kind in _REMARKS]
    yield '</div><ol class="timeline">'
    yield from (entry for _, entry in sorted(entries, key=lambda entry: entry[0]))
    yield f"</ol><script>{script}</script></body></html>"


def _remark(call: Call) -> str:
    return f"<li><time>{clock(call.t)}</time> {escape(call.text)}</li>"


def _call(moment: Moment, review: Review, poster: bytes | None) -> str:
    call, span = moment.call, moment.span
    reasons = "".join(
        f'<li class="{"holds" if reason.holds else "fails"}">{escape(reason.text)}</li>'
        for reason in call.reasons
    )
    scores = " · ".join(
        f"<bdi>{escape(name)}</bdi> {score}"
        for name, score in zip(review.names, review.scores_at(span.called), strict=True)
    )
    who = "" if call.player is None else f" · <bdi>{escape(review.names[call.player])}</bdi>"
    still = f' poster="data:image/jpeg;base64,{b64encode(poster).decode()}"' if poster else ""
    start, end = (max(0.0, t - review.footage.start) for t in (span.start, span.end))
    return f"""<li class="call {moment.outcome}" id="call-{call.id}">
<div><p><time>{clock(span.called)}</time>{who}</p><h3>{escape(_heading(call, review))}</h3>
<div class="faces">{"".join(map(_face, call.cards))}</div><ul class="reasons">{reasons}</ul>
<p class="muted">{scores}</p></div>
<div><video controls muted playsinline preload="none" src="{VIDEO}#t={start:.2f},{end:.2f}"
data-start="{start:.2f}" data-end="{end:.2f}"{still}></video></div></li>"""


def _heading(call: Call, review: Review) -> str:
    """A wrong take's own words repeat its reasons, and give orders that are long past."""
    if call.kind != "wrong" or not call.reasons:
        return call.text
    cost = (
        ""
        if call.player is None or not call.change
        else f" It costs {review.names[call.player]} {count_cards(-call.change)}."
    )
    return f"Not a {match_name(review.game.settings.rules.match_size)}.{cost}"


def _face(colours: str | None) -> str:
    """A card with a letter on every colour."""
    rings = "".join(
        f'<rect x="{5 + 15 * depth}" y="{5 + 22 * depth}" width="{90 - 30 * depth}" '
        f'height="{130 - 44 * depth}" fill="rgb{INK_COLOURS[ink]}" stroke="#000" stroke-width="1.5"/>'
        f'<text x="50" y="{(23, 45, 77)[depth]}" fill="rgb{LETTER_COLOURS[ink]}">{ink}</text>'
        for depth, ink in enumerate(colours or "")
    )
    return (
        f'<svg viewBox="0 0 100 140" role="img" aria-label="{colours or "unread"}">'
        f'<rect width="100" height="140" rx="7" fill="#fff"/>{rings or _UNREAD}</svg>'
    )
