"""Checks prose against its sources.

`claims` splits a text into claims, `evidence` indexes the sources, and `pipeline` gives each claim
a verdict. Nothing is imported here, so that checks of code start fast.
"""
