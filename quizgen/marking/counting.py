"""Decides which of a student's answers count, and which of a teacher's decisions."""

from collections.abc import Iterable, Mapping, Sequence

from quizgen.model.submission import Override, Received, Response, Submission


def in_time_order(history: Iterable[Received]) -> list[Received]:
    """Returns submissions oldest first: by when each was submitted, or failing that received.

    A form's clock may be in any time zone, so nothing counts as submitted after it was received.
    """

    def moment(received: Received) -> tuple[str, str, int]:
        submitted = received.submission.submitted
        return min(submitted or received.at, received.at), submitted or "", received.id

    return sorted(history, key=moment)


def standing(history: Iterable[Received]) -> list[Submission]:
    """Returns the submissions that have not been withdrawn, oldest first."""
    return [received.submission for received in in_time_order(history) if not received.withdrawn]


def answers_that_count(submissions: Iterable[Submission]) -> dict[str, Response]:
    """Returns the latest answer for each label, from submissions given oldest first.

    An untouched row of a class file says nothing, and nor does an empty cell: tutors may share out the
    questions, or type in only a page that was lost. But a blank in a student's own whole submission
    takes back what their earlier ones gave.
    """
    answers: dict[str, Response] = {}
    lasting: dict[str, Response] = {}  # those that no empty cell can take back
    for submission in submissions:
        if submission.route != "file":
            given = {response.label: response for response in submission.responses}
            lasting |= given
            answers |= given
        elif not submission.is_empty:
            for response in submission.responses:
                label = response.label
                if response.is_given:
                    answers[label] = response
                    if not submission.is_whole:
                        lasting[label] = response
                elif response.doubt and answers.get(label, response).is_blank:
                    answers[label] = response  # it is on paper
                else:
                    answers[label] = (lasting if submission.is_whole else answers).get(label, response)
    return answers


def scanned_answers(submissions: Sequence[Submission]) -> dict[str, Response]:
    """Returns what would count if there were only the scans."""
    return answers_that_count(x for x in submissions if x.route == "scan")


def typed_answers(submissions: Sequence[Submission]) -> dict[str, Response]:
    """Returns what would count if there were no scans, leaving out blanks."""
    answers = answers_that_count(x for x in submissions if x.route != "scan")
    return {label: response for label, response in answers.items() if response.text.strip()}


def scan_changes(submissions: Sequence[Submission], read: Iterable[Response]) -> list[Response]:
    """Returns those of the answers read from paper that are to be stored, and so to count from now on.

    A blank or a missing page does not displace a typed answer, unless it corrects an earlier scan.
    """
    scanned, typed = scanned_answers(submissions), typed_answers(submissions)
    return [
        response
        for response in read
        if response != scanned.get(response.label)
        and (
            response.text or response.is_pictured or response.label in scanned or response.label not in typed
        )
    ]


def hand_in_blanks(submissions: Sequence[Submission], labels: Iterable[str]) -> list[Response]:
    """Returns the blanks to store for a sheet that is handed in online with nothing typed.

    They make it a zero and not an absence, but must not displace answers that came by another route.
    """
    answers = answers_that_count(submissions)
    return [Response(label, "") for label in labels if label not in answers]


def overrides_in_force(decisions: Iterable[Override]) -> dict[str, Override]:
    """Returns the latest decision for each label unless it is a withdrawal, from those given oldest first."""
    latest = {decision.label: decision for decision in decisions}
    return {label: x for label, x in latest.items() if x.marks is not None or x.read_as is not None}


def on_same_scan(decisions: Mapping[str, Override], answers: Mapping[str, Response]) -> dict[str, Override]:
    """Leaves out each decision that was made on a script's page which no longer holds the answer."""
    return {
        label: x
        for label, x in decisions.items()
        if not x.scan or (label in answers and answers[label].scan == x.scan)
    }
