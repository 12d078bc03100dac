"""Draws variants, assembles sheets and fills in their text."""
