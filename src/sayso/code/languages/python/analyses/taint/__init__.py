"""Taint analysis of Python."""
