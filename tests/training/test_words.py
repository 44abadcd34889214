import numpy as np
import pytest

from gawp.hearing._spectra import RATE
from synthetic.audio.sounds import recording, write_sound
from training.words import read_corpus, spliced_gawps

SAID = [(speaker, word) for speaker in ("ann", "ben") for word in ("go", "stop")]


def test_both_layouts_give_the_same_speakers_and_words(tmp_path):
    rows = ["speaker\tstart\tword"]
    for at, (speaker, word) in enumerate(SAID):
        write_sound(
            tmp_path / "public" / word / f"{speaker}_nohash_0.wav",
            recording(f"{speaker}-{word}"),
            "pcm_s16le",
        )
        rows.append(f"{speaker}\t{1.5 * (at % 2)}\t{word}")
    for speaker in ("ann", "ben"):
        slots = [
            np.pad(recording(f"{speaker}-{word}"), (0, 2 * RATE))[: 3 * RATE // 2] for word in ("go", "stop")
        ]
        write_sound(tmp_path / "joined" / f"{speaker}.flac", np.concatenate(slots))
    (tmp_path / "joined" / "words.tsv").write_text("\n".join(rows))
    for folder in ("public", "joined"):
        corpus = read_corpus(tmp_path / folder)
        speakers = corpus.training | corpus.held_out
        assert sorted((speaker, word) for speaker, words in speakers.items() for word in words) == SAID
        assert corpus.provenance["words"] == len(SAID)
        lengths = [len(sound) / RATE for sound in spliced_gawps(speakers["ann"], np.random.default_rng(0))]
        assert lengths and all(0.15 < length < 1.2 for length in lengths)


def test_a_folder_with_no_words_is_refused(tmp_path):
    with pytest.raises(SystemExit, match="no recordings named"):
        read_corpus(tmp_path)
