"""The reasons to answer unknown where a Python name looks absent."""
