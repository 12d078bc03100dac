-- Format 1 of exam.db. It is released, so nothing here may change: a later step alters it.
-- Columns marked JSON hold the types of store/records.py.

-- What was issued. Marks are not stored: they follow from these tables and the marking rules.

CREATE TABLE exam (
    seed TEXT NOT NULL,
    settings TEXT NOT NULL,  -- JSON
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

-- Which class file each submission came from, so that importing a file again can be told from a new one.

CREATE TABLE imported (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    origin TEXT NOT NULL  -- a digest of the file's path
);

-- Submissions that their file no longer holds. They are kept, but do not count.
CREATE TABLE withdrawals (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    withdrawn TEXT NOT NULL
);

-- Regrades. The exam's settings and the variants' keys are always those in force; what each regrade
-- replaced is kept here, so what was issued is never lost. Rows are only ever added.

CREATE TABLE revisions (
    number INTEGER PRIMARY KEY,
    made TEXT NOT NULL,
    summary TEXT NOT NULL,
    reason TEXT NOT NULL,
    amendment TEXT,  -- JSON. Null for an undo.
    undoes INTEGER UNIQUE REFERENCES revisions,
    earlier_settings TEXT NOT NULL,
    last_sheet INTEGER NOT NULL  -- its position; later ones were added afterwards
);

CREATE TABLE earlier_keys (
    sheet TEXT NOT NULL REFERENCES sheets (code),
    number INTEGER NOT NULL,
    revision INTEGER NOT NULL REFERENCES revisions,
    keys TEXT NOT NULL,
    PRIMARY KEY (sheet, number, revision)
) WITHOUT ROWID;

-- Moodle draws each question by itself, so an attempt mixes the variants of several sheets.
-- It is stored as a sheet of its own, which takes the place of the student's.

CREATE TABLE moodle_attempts (
    sheet TEXT PRIMARY KEY REFERENCES sheets (code),
    student TEXT NOT NULL,
    variants TEXT NOT NULL,  -- their codes, in order, with spaces between
    UNIQUE (student, variants)
);

-- Sheets whose place another has taken. They are kept whole, but sheets.student is null while they are here.
CREATE TABLE set_aside (
    sheet TEXT PRIMARY KEY REFERENCES sheets (code),
    student TEXT NOT NULL
);

-- An exam sat in the browser. The answers also go into `submissions`, which is what marking reads.
-- Times are seconds since 1970.

CREATE TABLE online_exam (  -- one row, from when the exam is first served
    desk_secret TEXT NOT NULL,
    address TEXT NOT NULL,  -- what the links begin with
    opened REAL,
    closes REAL,
    released INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE online_seats (
    sheet TEXT PRIMARY KEY REFERENCES sheets (code),
    secret TEXT NOT NULL UNIQUE,
    extra_minutes INTEGER NOT NULL DEFAULT 0,
    extra_given REAL NOT NULL DEFAULT 0,
    handed_in REAL,
    last_saved REAL,
    changes INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE online_answers (  -- the newest of each, by which a late or repeated save is recognised
    sheet TEXT NOT NULL REFERENCES online_seats,
    label TEXT NOT NULL,
    text TEXT NOT NULL,
    stamp INTEGER NOT NULL,  -- when it was typed, in milliseconds
    PRIMARY KEY (sheet, label)
) WITHOUT ROWID;

-- Answer sheets. A layout is never changed or deleted, since pages printed from it may turn up at any time.

CREATE TABLE paper_exam (
    id TEXT NOT NULL  -- random, and printed in every QR code; one row, added by the first export
);

CREATE TABLE paper_layouts (
    position INTEGER PRIMARY KEY,
    sheet TEXT NOT NULL REFERENCES sheets (code),
    id TEXT NOT NULL,
    pages TEXT NOT NULL,  -- JSON
    UNIQUE (sheet, id)
);

-- What each picture showed. The submissions of the route "scan" are what these come to, taken together.
CREATE TABLE paper_scans (
    position INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    file TEXT NOT NULL,
    place TEXT NOT NULL,
    sheet TEXT NOT NULL,
    layout TEXT NOT NULL,
    page INTEGER NOT NULL,
    responses TEXT NOT NULL,  -- JSON
    FOREIGN KEY (sheet, layout) REFERENCES paper_layouts (sheet, id)
);
CREATE INDEX paper_scans_by_sheet ON paper_scans (sheet);
