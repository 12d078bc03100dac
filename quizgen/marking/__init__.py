"""Reads a typed answer and judges it. Pure: no files, no database."""
