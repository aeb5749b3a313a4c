"""Reads the Python in a case: programs, requirements and the version that they are meant for."""

from sayso.code.languages.python.parse.reader import read_python

__all__ = ["read_python"]
