"""Deciding whether a loud moment was GAWP, and whose. Each clue adds to the log-odds that it was."""

from collections.abc import Sequence
from math import log

import numpy as np

from gawp.hearing._gate import Peak
from gawp.hearing._spectra import band_energies
from gawp.hearing._templates import Likeness, Templates, Voice
from gawp.hearing._word import word_odds

# The weights and even points are rounded from a logistic regression on synthesised evenings.
_ODDS_PER_DB, _EVEN_DB, _LOUDEST_DB = 0.15, 10.0, 14.0  # over the talk
_GAWP_WEIGHT, _EVEN_GAWP, _FURTHEST_GAWP = 3.0, 0.2, 0.45  # distances; capped so that a stranger is heard
_OTHER_WEIGHT, _EVEN_OTHER, _FURTHEST_OTHER = 1.5, 0.3, 0.5  # capped, since other words may not be enrolled
_NET_ALONE = 1.5  # odds needed when no recording can back the net up

# The net knows only synthesised voices. It has its full say on a player whose own recordings it gives these
# odds, and none on one whose recordings it rejects.
_TRUSTED_ODDS = 3.0

# A wrong name is worse than none, since the arm that takes the cards will tell.
_NAMED_WITHIN = 0.35  # distance; further is a stranger, or too distorted to say
_CLEAR_LEAD = 0.9  # the most that the distance may be, as a share of the next player's


class Recogniser:
    def __init__(self, voices: Sequence[Voice]) -> None:
        self._templates = Templates(voices) if voices else None
        self._trust = {voice.player: _trust_in_net(voice) for voice in voices}

    def recognise(self, peak: Peak) -> tuple[bool, str | None]:
        """Whether it was GAWP, and if so who called it, where that is clear."""
        energies = band_energies(peak.clip)
        word = word_odds(energies)
        loudness = _ODDS_PER_DB * (min(peak.over_talk_db, _LOUDEST_DB) - _EVEN_DB)
        if self._templates is None:
            return word + loudness > _NET_ALONE, None
        likeness = self._templates.compare(energies)
        gawp = self._trust[likeness.player] * word + loudness + _odds_from(likeness) > 0
        named = gawp and likeness.gawp <= min(_NAMED_WITHIN, _CLEAR_LEAD * likeness.rival)
        return gawp, likeness.player if named else None


def _odds_from(likeness: Likeness) -> float:
    near_gawp = log(_EVEN_GAWP / min(likeness.gawp, _FURTHEST_GAWP))
    far_from_others = log(min(likeness.other, _FURTHEST_OTHER) / _EVEN_OTHER)
    return _GAWP_WEIGHT * near_gawp + _OTHER_WEIGHT * far_from_others


def _trust_in_net(voice: Voice) -> float:
    odds = np.median([word_odds(band_energies(clip)) for clip in voice.gawps])
    return float(np.clip(odds / _TRUSTED_ODDS, 0, 1))
