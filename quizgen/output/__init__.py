"""Documents, spreadsheets and LMS packages. Decides nothing about marks."""
