import quizgen
from quizgen.online import links, writer
from quizgen.store.database import open_store


def test_the_log_is_folded_in_while_the_server_runs(tmp_path, data, monkeypatch):
    folder = quizgen.generate(data / "slips" / "exam.toml", tmp_path / "exam", formats=()).folder
    monkeypatch.setattr(writer, "_COMMITS_PER_CHECKPOINT", 5)
    with writer.AnswerWriter(folder) as saving:
        assert saving.run(lambda store: store.connection.execute("PRAGMA wal_autocheckpoint").fetchone()) == (
            0,
        )
        saving.run(lambda store: store.connection.execute("CREATE TABLE filler (x)").close())
        for _ in range(40):
            saving.run(
                lambda store: store.connection.execute("INSERT INTO filler VALUES (zeroblob(1e5))").close()
            )
        assert (folder / "exam.db-wal").stat().st_size < 1_000_000 < (folder / "exam.db").stat().st_size


def test_links_that_are_unchanged_are_not_written_again(tmp_path, data):
    folder = quizgen.generate(data / "slips" / "exam.toml", tmp_path / "exam", formats=()).folder
    files = []
    with open_store(folder) as store:
        for address in ("http://a.example", "http://a.example", "http://b.example"):
            links.publish(store, address)
            files.append((folder / links.LINKS_FILE).stat().st_ino)
    assert files[0] == files[1] != files[2]
