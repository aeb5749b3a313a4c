"""Accounts for every claim about code, and for the parts that no language read."""
