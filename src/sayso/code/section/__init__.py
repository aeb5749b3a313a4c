"""Finishes the code section of a report: classes, suppressions, rates and paths."""
