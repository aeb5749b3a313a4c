"""The reasons to answer unknown where a JavaScript name looks absent."""
