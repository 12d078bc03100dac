"""Loads and validates question files and exam files."""
