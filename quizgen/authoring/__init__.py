"""Tools for writing questions: finding their files, and checking them."""
