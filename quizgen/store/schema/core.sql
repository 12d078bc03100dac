-- What was issued. Marks are not stored: they follow from these tables and the marking rules.
-- store/integrity.py adds an index to the tables of every file here, by which damage is found.

CREATE TABLE exam (
    seed TEXT NOT NULL,
    settings TEXT NOT NULL,  -- JSON; see store/exams.py
    created TEXT NOT NULL
);

CREATE TABLE sources (
    digest TEXT PRIMARY KEY,
    question TEXT NOT NULL,
    text TEXT NOT NULL
);

CREATE TABLE images (
    source TEXT NOT NULL REFERENCES sources,
    name TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (source, name)
);

CREATE TABLE sheets (
    position INTEGER PRIMARY KEY,
    code TEXT NOT NULL UNIQUE,
    student TEXT UNIQUE,  -- null without a roster
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    roster_columns TEXT NOT NULL  -- JSON
);

CREATE TABLE variants (
    sheet TEXT NOT NULL REFERENCES sheets (code),
    number INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    question TEXT NOT NULL,
    drawn TEXT NOT NULL,  -- JSON
    keys TEXT NOT NULL,  -- JSON, with the options in the sheet's order
    UNIQUE (sheet, number)
);

-- What came back. Rows are only ever added. Times are ISO 8601 in UTC.

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    sheet TEXT NOT NULL REFERENCES sheets (code),
    route TEXT NOT NULL,
    file TEXT NOT NULL,
    place TEXT NOT NULL,
    submitted TEXT,
    received TEXT NOT NULL
);
CREATE INDEX submissions_by_sheet ON submissions (sheet);

CREATE TABLE responses (
    submission INTEGER NOT NULL REFERENCES submissions,
    position INTEGER NOT NULL,
    label TEXT NOT NULL,
    text TEXT NOT NULL,
    doubt TEXT NOT NULL,
    decimal_mark TEXT,
    picture BLOB,
    PRIMARY KEY (submission, position)
) WITHOUT ROWID;

CREATE TABLE overrides (
    id INTEGER PRIMARY KEY,
    sheet TEXT NOT NULL REFERENCES sheets (code),
    label TEXT NOT NULL,
    reason TEXT NOT NULL,
    typed TEXT NOT NULL,
    marks TEXT,  -- a fraction
    read_as TEXT,
    decided TEXT NOT NULL
);
CREATE INDEX overrides_by_sheet ON overrides (sheet);
