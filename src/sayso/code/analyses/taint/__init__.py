"""Taint analysis: follows outside input from its sources to the sinks that interpret it."""
