"""Moodle and Canvas, in and out."""
