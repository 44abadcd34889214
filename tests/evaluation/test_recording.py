import numpy as np

from gawp.capture._frames import Frame
from gawp.evaluation._recording import at_intervals, settled_scenes


def clip(*levels):
    """Five noisy frames a second of a card-sized patch, with a grey level for each half second."""
    rng = np.random.default_rng(0)
    for number in range(len(levels) * 5 // 2):
        image = rng.integers(90, 130, (270, 480, 3), np.uint8)
        image[100:130, 100:120] = levels[number * 2 // 5]
        yield Frame(number / 5, image)


def patches(images):
    return [image[110, 110, 0] for image in images]


def test_each_scene_is_kept_once_and_a_passing_hand_is_not():
    assert patches(settled_scenes(clip(*[0] * 6, 250, *[0] * 4, 250, *[120] * 4))) == [0, 120]


def test_a_picture_that_never_rests_still_gives_its_last_frame():
    assert patches(settled_scenes(clip(0, 250, 0, 200))) == [200]


def test_intervals():
    assert patches(at_intervals(clip(0, 1, 2, 3, 4, 5), 1)) == [0, 2, 4]
