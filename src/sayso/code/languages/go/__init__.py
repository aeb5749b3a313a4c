"""Go: the names and versions of modules."""
