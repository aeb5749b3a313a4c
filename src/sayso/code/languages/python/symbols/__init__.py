"""Reads what a package defines from its files, without importing any of them."""
