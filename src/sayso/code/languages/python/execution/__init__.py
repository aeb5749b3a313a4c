"""Plans the runs of Python: programs, examples, pytest and builds."""
