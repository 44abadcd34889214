import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gawp import GawpError
from gawp.store._profiles import _parse, load_profile, profile_path

VERSION_1 = {
    "version": 1,
    "inks": {"red": "#d02828", "yellow": "#F0D020", "blue": "#2050b0"},
    "middle": 0.66,
    "inner": 0.33,
    "aspect": 1.5,
    "recolour": False,
    "notes": ["Küche"],
}
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.sampled_from(["red", "blue"]), values),
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_version_1_opens_however_an_editor_saved_it(tmp_path, encoding):
    file = tmp_path / "deck.json"
    file.write_text(json.dumps(VERSION_1, indent=1, ensure_ascii=False), encoding, newline="\r\n")
    look = load_profile(str(file))
    assert look.inks == ((208, 40, 40), (240, 208, 32), (32, 80, 176))
    assert (look.middle, look.inner, look.aspect, look.recolour) == (0.66, 0.33, 1.5, False)


def test_a_comment_and_a_last_comma_are_forgiven(tmp_path):
    file = tmp_path / "deck.json"
    file.write_text("// attic\n" + json.dumps(VERSION_1)[:-1] + ",}")
    assert load_profile(str(file)).middle == 0.66


def test_the_profile_of_the_printable_deck_opens():
    assert load_profile(str(Path(__file__).parents[2] / "calibration" / "default.json")).aspect > 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "newer Gawp"),
        ({"version": 2, "design": {"shares": "AAAA"}}, '"design" is damaged'),
        ({"version": 2, "corrections": [{"card": "RYB"}]}, '"corrections" needs'),
        ({"version": "1"}, '"version"'),
        ({"inks": {"red": "crimson"}}, 'ink "red"'),
        ({"middle": float("nan")}, '"middle" must be a number'),
        ({"inner": 0.7}, "less than"),
        ({"recolour": "no"}, "true or false"),
    ],
)
def test_a_bad_profile_is_refused_with_its_cause(tmp_path, change, cause):
    file = tmp_path / "deck.json"
    file.write_text(json.dumps(VERSION_1 | change))
    with pytest.raises(GawpError, match=f"deck.json: .*{cause}"):
        load_profile(str(file))


@given(st.dictionaries(st.sampled_from([*VERSION_1, "design", "corrections"]), JSON_VALUES, min_size=1))
def test_any_values_give_a_sound_look_or_a_value_error(change):
    with suppress(ValueError):
        look = _parse(VERSION_1 | {"version": 2} | change)
        assert 0 < look.inner < look.middle <= 1


def test_no_profile_is_needed_but_a_named_one_must_exist():
    assert load_profile(None) is None
    with pytest.raises(GawpError, match="kitchen: no such profile"):
        load_profile("kitchen")


@pytest.mark.parametrize("name", ["", "../up", "a/b", "NUL", "dot.", "x" * 61])
def test_a_name_cannot_leave_the_profiles_folder(name):
    with pytest.raises(GawpError, match="cannot name a profile"):
        profile_path(name)
