"""Ruff finds the places; the tree that is already parsed says whether they matter."""
