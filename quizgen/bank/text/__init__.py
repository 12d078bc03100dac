"""Fills in the `<< >>` fields of a question's text."""
