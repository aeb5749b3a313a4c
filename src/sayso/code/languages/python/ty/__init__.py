"""Asks ty for the types of expressions and for its diagnostics."""
