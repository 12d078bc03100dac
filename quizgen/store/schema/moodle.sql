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
