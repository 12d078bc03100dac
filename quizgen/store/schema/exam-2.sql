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
