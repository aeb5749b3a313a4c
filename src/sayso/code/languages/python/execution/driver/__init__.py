"""Copied into the sandbox, where it runs the program and reports on the channel.

It must work on Python 3.7 and on the standard library alone. It shares a process with the program,
so it only observes, and is no part of the security boundary.
"""
