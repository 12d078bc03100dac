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
