"""Rosters, class files and scans in; plain submissions out."""
