"""The bundled game, through the real reader and referee, as fast as they go."""

from gawp.web.table._demo import SETUP, VIDEO

LONGEST_SECONDS = 70


def test_the_demo_shows_right_takes_a_wrong_one_a_missed_pair_and_a_winner(open_evening):
    evening = open_evening(source=str(VIDEO), setup=SETUP)
    session = evening.session
    session.room.run = lambda action: action()

    def reach(t):
        evening.wait(t - evening.t)
        if session.game.over or t > LONGEST_SECONDS:
            session.referee_thread.feed.close()

    session.clock.reach = reach
    evening.send("start")
    session.referee_thread.watch()

    calls = [call for told in evening.told for call in told["calls"]]
    assert [(call["kind"], call["player"]) for call in calls] == [
        ("right", 0), ("right", 2), ("wrong", 2), *[("hint", None)] * 4, ("right", 1), ("right", 0),
        ("no_match", None), ("over", None),
    ]  # fmt: skip
    assert calls[-1]["text"] == "Fox wins with 4 cards."
