"""Matches acceptance criteria to the code and the tests that meet them."""
