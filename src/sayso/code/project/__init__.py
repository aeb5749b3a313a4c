"""Makes a case from a project on disk."""
