"""Answer sheets that a scanner can read: what is on each page, and the PDF."""
