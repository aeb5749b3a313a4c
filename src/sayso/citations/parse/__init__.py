"""Finds what a text cites, and where."""
