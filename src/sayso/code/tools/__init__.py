"""Runs the outside programs that languages rely on, such as ty and ruff."""
