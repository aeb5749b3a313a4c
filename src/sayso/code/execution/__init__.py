"""Runs the code of a case in the sandbox, and reports the result. Loaded only for `--run`."""
