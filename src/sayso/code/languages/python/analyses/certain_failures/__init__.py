"""Failures that the text of a Python program makes certain, so that no run is needed."""
