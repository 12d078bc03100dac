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
