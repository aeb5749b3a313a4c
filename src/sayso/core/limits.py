"""Bounds on input, set well above real use. docs/limits.md lists them."""

MEGABYTE = 1024 * 1024

TEXT_BYTES = 10 * MEGABYTE
"""One answer, source file or manifest."""

CASE_BYTES = 200 * MEGABYTE
"""One line of a batch file."""

LOG_BYTES = 1024 * MEGABYTE
"""An agent's log that is read from a file."""

DAYS = 36_500
"""How far back the history can be asked about, or kept."""

SYNTAX_DEPTH = 400
"""Levels of a program's syntax tree."""
