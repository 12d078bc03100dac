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

CREATE TABLE marks (  -- as they stand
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
