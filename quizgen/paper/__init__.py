"""Answer sheets: their geometry, printing them, and reading scans of them."""
