"""What a project says of itself: manifests, lock files, aliases and its own modules."""
