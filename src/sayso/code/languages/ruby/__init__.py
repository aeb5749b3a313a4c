"""Ruby: the names and versions of gems."""
