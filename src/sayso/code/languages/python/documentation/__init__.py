"""Signatures, docstrings and examples, read from a release without importing it."""
