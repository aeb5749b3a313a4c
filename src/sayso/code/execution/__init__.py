"""Runs the code of a case in the sandbox, and judges what happened. Loaded only for `--run`."""
