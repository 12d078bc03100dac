"""Decisions on answers, overrides, regrades and the history of a mark."""
