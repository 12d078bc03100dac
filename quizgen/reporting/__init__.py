"""The class report: its statistics, and one HTML page that needs no script and no network."""
