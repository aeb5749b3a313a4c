"""Asks ty what each expression is, and what it finds wrong."""
