"""The bounded expression language of question files."""
