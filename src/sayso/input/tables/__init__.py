"""Reads tables: delimited files, and rows that are laid out in text."""
