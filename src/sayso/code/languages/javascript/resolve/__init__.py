"""Resolves each use of a name: confirmed, refuted, or unknown with a reason."""
