"""When a sheet's submissions stopped counting."""

from quizgen.store.database import Store


def withdrawals_of(store: Store, code: str) -> dict[int, str]:
    """The time at which each was withdrawn, by its id."""
    query = "SELECT id, withdrawn FROM submissions JOIN withdrawals ON submission = id WHERE sheet = ?"
    return dict(store.connection.execute(query, (code,)))
