"""Checks a change: reads what came before it, and narrows a report to it."""
