"""Moodle: questions out, and its responses report back in."""
