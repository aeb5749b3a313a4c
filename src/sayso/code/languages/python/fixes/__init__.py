"""Fixes that are certain, as edits of the text that the user gave."""
