-- From format 1 of exam.db to format 2.

-- Format 1 found damage by keeping every value a second time, in these indexes. A new file never has them.
DROP INDEX IF EXISTS exam_mirror;
DROP INDEX IF EXISTS sources_mirror;
DROP INDEX IF EXISTS images_mirror;
DROP INDEX IF EXISTS sheets_mirror;
DROP INDEX IF EXISTS variants_mirror;
DROP INDEX IF EXISTS submissions_mirror;
DROP INDEX IF EXISTS responses_mirror;
DROP INDEX IF EXISTS overrides_mirror;
DROP INDEX IF EXISTS imported_mirror;
DROP INDEX IF EXISTS withdrawals_mirror;
DROP INDEX IF EXISTS revisions_mirror;
DROP INDEX IF EXISTS earlier_keys_mirror;
DROP INDEX IF EXISTS moodle_attempts_mirror;
DROP INDEX IF EXISTS set_aside_mirror;
DROP INDEX IF EXISTS online_exam_mirror;
DROP INDEX IF EXISTS online_seats_mirror;
DROP INDEX IF EXISTS online_answers_mirror;
DROP INDEX IF EXISTS paper_exam_mirror;
DROP INDEX IF EXISTS paper_layouts_mirror;
DROP INDEX IF EXISTS paper_scans_mirror;

-- A submission's answers are only read together, and one row is much cheaper to store and check than many.
-- `_gather_responses` fills this column, and drops the table `responses`.
ALTER TABLE submissions ADD COLUMN responses TEXT NOT NULL DEFAULT '[]';  -- JSON

CREATE TABLE checksums (  -- see store/integrity.py
    owner TEXT PRIMARY KEY,  -- a sheet's code, or '' for the rest of the exam
    total INTEGER NOT NULL
) WITHOUT ROWID;

-- Recorded marks: see store/recording.py. The JSON has the types of store/mark_records.py.

CREATE TABLE marks (  -- as they stand, of each student who is not absent
    sheet TEXT PRIMARY KEY REFERENCES sheets (code),
    compared_by TEXT NOT NULL,  -- the last release to mark this sheet
    differing INTEGER NOT NULL,  -- how many of these marks that release would give otherwise
    places TEXT NOT NULL,  -- JSON
    score TEXT NOT NULL,  -- JSON
    parts TEXT NOT NULL  -- JSON: each mark, with its basis and the release that gave it
);

CREATE TABLE earlier_marks (  -- those that were replaced. Rows are only ever added.
    sheet TEXT NOT NULL REFERENCES sheets (code),
    parts TEXT NOT NULL  -- JSON
);
CREATE INDEX earlier_marks_by_sheet ON earlier_marks (sheet);

CREATE TABLE unrecorded (  -- sheets whose row in `marks` is out of date
    sheet TEXT PRIMARY KEY REFERENCES sheets (code)
) WITHOUT ROWID;

CREATE TABLE upgrade_notices (  -- totals that differed from results/marks.csv, until `grade` has shown them
    message TEXT NOT NULL
);

-- Imports. `number_old_imports` fills in those of format 1, and drops the three tables that these replace.

CREATE TABLE imports (
    number INTEGER PRIMARY KEY,
    file TEXT NOT NULL,
    received TEXT NOT NULL,
    students INTEGER NOT NULL DEFAULT 0,
    answers INTEGER NOT NULL DEFAULT 0,
    undone TEXT,
    series INTEGER NOT NULL,  -- the versions of one class file share the number of the first
    path BLOB,  -- of a class file, relative to the exam's folder. Format 1 did not keep it.
    origin TEXT  -- a digest of the path, which is absolute unless the file is in the exam's folder
);
CREATE INDEX imports_by_path ON imports (path);
CREATE INDEX imports_by_origin ON imports (origin);
CREATE INDEX imports_by_series ON imports (series);

ALTER TABLE submissions ADD COLUMN import_number INTEGER REFERENCES imports;  -- null for the browser's
ALTER TABLE submissions ADD COLUMN is_whole INTEGER NOT NULL DEFAULT 1;  -- as all were in format 1
CREATE INDEX submissions_by_import ON submissions (import_number);

-- A submission counts unless it has a row here that has not been restored.
ALTER TABLE withdrawals RENAME TO old_withdrawals;
CREATE TABLE withdrawals (
    submission INTEGER NOT NULL REFERENCES submissions,
    withdrawn TEXT NOT NULL,
    import_number INTEGER REFERENCES imports,  -- a later version of its file, or its own import, undone
    restored TEXT  -- when that later version was undone
);
CREATE INDEX withdrawals_by_submission ON withdrawals (submission);
CREATE INDEX withdrawals_by_import ON withdrawals (import_number);

-- A picture may now be stored again. Its latest row counts, among those whose import is not undone.
ALTER TABLE paper_scans RENAME TO old_scans;
DROP INDEX paper_scans_by_sheet;
CREATE TABLE paper_scans (
    position INTEGER PRIMARY KEY,
    digest TEXT NOT NULL,
    file TEXT NOT NULL,
    place TEXT NOT NULL,
    sheet TEXT NOT NULL,
    layout TEXT NOT NULL,
    page INTEGER NOT NULL,  -- or minus the number of the question that it is attached to
    responses TEXT NOT NULL,  -- JSON
    import_number INTEGER NOT NULL REFERENCES imports,
    picture TEXT NOT NULL DEFAULT '',  -- its key in `pictures`, for a page of a script
    FOREIGN KEY (sheet, layout) REFERENCES paper_layouts (sheet, id)
);
CREATE INDEX paper_scans_by_sheet ON paper_scans (sheet);
CREATE INDEX paper_scans_by_digest ON paper_scans (digest);
CREATE INDEX paper_scans_by_import ON paper_scans (import_number);

CREATE TABLE pictures (  -- outside the checksums: see store/pictures.py
    key TEXT PRIMARY KEY,
    content BLOB NOT NULL
);

CREATE TABLE paper_scripts (  -- each has a row in `paper_layouts` too, whose pages have no bubbles
    sheet TEXT NOT NULL,
    layout TEXT NOT NULL,
    width REAL NOT NULL,
    height REAL NOT NULL,
    places TEXT NOT NULL,  -- JSON
    blank TEXT NOT NULL,  -- the key of its PDF in `pictures`
    PRIMARY KEY (sheet, layout),
    FOREIGN KEY (sheet, layout) REFERENCES paper_layouts (sheet, id)
);

CREATE TABLE paper_loose (  -- pages that a person must place. One waits until `paper_scans` has its digest.
    position INTEGER PRIMARY KEY,
    digest TEXT NOT NULL,
    file TEXT NOT NULL,
    place TEXT NOT NULL,
    reason TEXT NOT NULL,
    picture TEXT NOT NULL,  -- its key in `pictures`
    import_number INTEGER NOT NULL REFERENCES imports,
    is_dismissed INTEGER NOT NULL DEFAULT 0
);

-- Set times for an online exam. `opened` may now lie in the future.
ALTER TABLE online_exam ADD COLUMN minutes_each INTEGER;  -- from when each student starts
ALTER TABLE online_exam ADD COLUMN zone TEXT NOT NULL DEFAULT '';  -- in which the teacher gave the times
ALTER TABLE online_exam ADD COLUMN was_released INTEGER NOT NULL DEFAULT 0;
UPDATE online_exam SET was_released = released;
ALTER TABLE online_seats ADD COLUMN started REAL;

-- A list of the class need not read through every key.
CREATE INDEX variants_outline ON variants (sheet, number, entry, question);

CREATE TABLE hand_marks (  -- see store/hand_marks.py. Rows are only ever added.
    id INTEGER PRIMARY KEY,
    sheet TEXT NOT NULL REFERENCES sheets (code),
    label TEXT NOT NULL,
    answer TEXT NOT NULL,  -- its digest
    rubric TEXT,  -- the names of the ticked items, with spaces between
    marks TEXT,  -- a fraction
    comment TEXT NOT NULL,
    marker TEXT NOT NULL,
    given TEXT NOT NULL,
    is_second INTEGER NOT NULL,
    undoes INTEGER REFERENCES hand_marks,
    file TEXT NOT NULL
);
CREATE INDEX hand_marks_by_sheet ON hand_marks (sheet);

CREATE TABLE markers (  -- see store/markers.py
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    secret TEXT NOT NULL,
    entries TEXT NOT NULL,  -- JSON
    added TEXT NOT NULL,
    withdrawn TEXT
);

CREATE TABLE second_samples (  -- how many answers to a part are marked twice
    entry INTEGER NOT NULL,
    question TEXT NOT NULL,
    part TEXT NOT NULL,
    size INTEGER NOT NULL,
    PRIMARY KEY (entry, question, part)
) WITHOUT ROWID;

CREATE TABLE data_files (  -- the CSV files that questions draw rows from, once however many use them
    digest TEXT PRIMARY KEY,
    content BLOB NOT NULL
);

CREATE TABLE online_queries (  -- from students about their marks. Times are seconds since 1970.
    id INTEGER PRIMARY KEY,
    sheet TEXT NOT NULL REFERENCES sheets (code),
    label TEXT NOT NULL,
    text TEXT NOT NULL,
    asked REAL NOT NULL,
    reply TEXT NOT NULL,
    replied REAL
);
CREATE INDEX online_queries_by_sheet ON online_queries (sheet);

-- Handwriting has no text, so a decision on it names the scanned page.
ALTER TABLE overrides ADD COLUMN scan TEXT NOT NULL DEFAULT '';
