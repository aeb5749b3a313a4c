"""Checks the names and versions of packages, in ways that several languages share."""
