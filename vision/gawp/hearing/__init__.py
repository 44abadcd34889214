"""Sound in, shouts out."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.hearing._enrolment import (
        LONGEST_RECORDING,
        Voice,
        VoiceSample,
        check_sample,
        measure_talk,
        split_samples,
    )
    from gawp.hearing._evening import Claim, EveningVoices
    from gawp.hearing._listener import Burst, Listener
    from gawp.hearing._spectra import RATE
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "LONGEST_RECORDING", "RATE", "Burst", "Claim", "EveningVoices", "Listener", "Voice", "VoiceSample",
    "check_sample", "measure_talk", "split_samples",
]  # fmt: skip
