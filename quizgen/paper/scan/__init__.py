"""Reads answers from pictures of filled-in answer sheets."""
