-- Answer sheets. A layout is never changed or deleted, since pages printed from it may turn up at any time.

CREATE TABLE paper_exam (
    id TEXT NOT NULL  -- random, and printed in every QR code; one row, added by the first export
);

CREATE TABLE paper_layouts (
    position INTEGER PRIMARY KEY,
    sheet TEXT NOT NULL REFERENCES sheets (code),
    id TEXT NOT NULL,
    pages TEXT NOT NULL,  -- JSON; see intake/scan/geometry.py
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
