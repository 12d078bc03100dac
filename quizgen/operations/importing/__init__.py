"""Stores the answers that `intake` has read, a module for each route."""
