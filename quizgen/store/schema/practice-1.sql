-- Format 1 of practice.db. It is released, so nothing here may change: a later step alters it.

CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    browser TEXT NOT NULL,
    question TEXT NOT NULL,
    seed TEXT NOT NULL,
    attempt TEXT NOT NULL,  -- JSON; see store/records.py
    UNIQUE (browser, question, seed)
);
