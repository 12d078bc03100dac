-- Regrades. The exam's settings and the variants' keys are always those in force; what each regrade
-- replaced is kept here, so what was issued is never lost. Rows are only ever added.

CREATE TABLE revisions (
    number INTEGER PRIMARY KEY,
    made TEXT NOT NULL,
    summary TEXT NOT NULL,
    reason TEXT NOT NULL,
    amendment TEXT,  -- JSON; see marking/amendments.py. Null for an undo.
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
