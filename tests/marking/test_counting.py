from quizgen.marking.counting import hand_in_blanks, scan_changes, standing
from quizgen.model.submission import Received, Response, Submission


def submission(route="file", submitted=None, place="", **texts):
    return Submission("S", route, "", place, tuple(Response(*pair) for pair in texts.items()), submitted)


def test_submissions_stand_in_order_of_time_but_none_after_it_was_received():
    history = [
        Received(1, "05", submission(submitted="09", place="clock ahead")),
        Received(2, "06", submission(place="no time")),
        Received(3, "06", submission(place="no time, next row")),
        Received(4, "07", submission(submitted="01", place="sent early")),
        Received(5, "08", submission(place="withdrawn"), withdrawn="09"),
    ]
    places = [x.place for x in standing(reversed(history))]
    assert places == ["sent early", "clock ahead", "no time", "no time, next row"]


def test_a_scanned_blank_gives_way_to_a_typed_answer_unless_it_corrects_a_scan():
    history = [submission(a="1", b="2", c="3"), submission("scan", b="5", e="6")]
    read = submission("scan", a="", b="", c="4", d="", e="6").responses
    assert [response.label for response in scan_changes(history, read)] == ["b", "c", "d"]


def test_handing_in_nothing_keeps_answers_from_elsewhere():
    assert hand_in_blanks([submission("scan", a="1")], "ab") == [Response("b", "")]
