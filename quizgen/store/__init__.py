"""exam.db and practice.db: their formats, migrations and stored types, and reading and writing them."""
