"""Students' queries about their marks, and the teacher's replies."""

from dataclasses import dataclass

from quizgen.online import timing
from quizgen.online.student_actions import RefusedAnswerError, visit, with_plain_line_ends
from quizgen.store.database import Store
from quizgen.support.errors import QuizgenError

MAX_QUERY = 2_000  # characters, of a query or a reply
MAX_QUERIES = 3  # about one part of one sheet

_COLUMNS = "id, sheet, label, text, asked, reply, replied"


@dataclass(frozen=True, slots=True)
class Query:
    id: int
    sheet: str
    label: str
    text: str
    asked: float  # seconds since 1970
    reply: str
    replied: float | None


def queries_of(store: Store, code: str) -> list[Query]:
    """Returns a student's queries, oldest first."""
    store.check_sheet(code)
    query = f"SELECT {_COLUMNS} FROM online_queries WHERE sheet = ? ORDER BY id"
    return [Query(*row) for row in store.connection.execute(query, (code,))]


def all_queries(store: Store) -> list[Query]:
    """Returns those that await a reply, oldest first, and then the others."""
    query = f"SELECT {_COLUMNS} FROM online_queries ORDER BY replied IS NOT NULL, id"
    return [Query(*row) for row in store.connection.execute(query)]


def open_count(store: Store) -> int:
    return int(
        store.connection.execute("SELECT count(*) FROM online_queries WHERE replied IS NULL").fetchone()[0]
    )


def may_query(earlier: list[Query]) -> bool:
    """Whether a part with these queries can have another."""
    return len(earlier) < MAX_QUERIES and all(query.replied for query in earlier)


def ask(store: Store, secret: str, label: str, text: str) -> None:
    """Stores a student's query about one part. Sending the same one twice stores it once."""
    text = with_plain_line_ends(text).strip()
    with store.transaction():
        current = visit(store, secret)
        if current.state != "released" or label not in current.labels:
            raise RefusedAnswerError("A part can be queried only while its feedback is shown.")
        if not 0 < len(text) <= MAX_QUERY:
            raise RefusedAnswerError(f"Go back, and write your query in at most {MAX_QUERY:,} characters.")
        earlier = [query for query in queries_of(store, current.sheet.code) if query.label == label]
        if earlier and earlier[-1].text == text:
            return
        if not may_query(earlier):
            raise RefusedAnswerError(
                f"{label} has been queried already, so this was not sent. Ask your teacher."
            )
        store.connection.execute(
            "INSERT INTO online_queries VALUES (NULL, ?, ?, ?, ?, '', NULL)",
            (current.sheet.code, label, text, timing.clock()),
        )


def reply(store: Store, id: int, text: str) -> None:
    """Stores the reply to a query, in place of any earlier one."""
    text = with_plain_line_ends(text).strip()
    if not 0 < len(text) <= MAX_QUERY:
        raise QuizgenError(f"go back, and write a reply of at most {MAX_QUERY:,} characters.")
    with store.transaction():
        update = "UPDATE online_queries SET reply = ?, replied = ? WHERE id = ?"
        if not store.connection.execute(update, (text, timing.clock(), id)).rowcount:
            raise QuizgenError("there is no such query. Reload the page.")
