"""Keeps a long answer from being stored again at every pause in its typing.

A save takes the place of the one before it if it only carries that on. What stays is a draft from every
few minutes, and the draft from before each large deletion.
"""

from datetime import datetime
from itertools import takewhile
from operator import eq

from quizgen.model.submission import Response
from quizgen.store.database import Store, now
from quizgen.store.records import decode_responses, encode_responses

LONG = 200  # characters. Every change to a shorter answer is kept.
LARGE_DELETION = 100
SECONDS_BETWEEN_DRAFTS = 300


def replace_draft(store: Store, code: str, new: Response) -> bool:
    """Puts a typed answer in the place of the sheet's last save, if it carries that on. Returns if it did."""
    if len(new.text) <= LONG:
        return False
    store.check_sheet(code)
    row = store.connection.execute(
        "SELECT id, route, received, responses FROM submissions WHERE sheet = ? ORDER BY id DESC LIMIT 1",
        (code,),
    ).fetchone()
    moment = now()
    if row is None or row[1] != "web" or _period(row[2]) != _period(moment):
        return False
    last = decode_responses(row[3])
    if [x.label for x in last] != [new.label] or _deleted(last[0].text, new.text) >= LARGE_DELETION:
        return False
    store.connection.execute(
        "UPDATE submissions SET submitted = ?1, received = ?1, responses = ?2 WHERE id = ?3",
        (moment, encode_responses([new]), row[0]),
    )
    return True


def _period(time: str) -> int:
    return int(datetime.fromisoformat(time).timestamp() // SECONDS_BETWEEN_DRAFTS)


def _deleted(old: str, new: str) -> int:
    """Returns the length of the stretch of `old` that was changed."""
    start = _in_common(old, new)
    return len(old) - start - _in_common(old[start:][::-1], new[start:][::-1])


def _in_common(first: str, second: str) -> int:
    """Counts the characters that both texts begin with."""
    return sum(takewhile(bool, map(eq, first, second)))
