"""Reads a project's manifests, lock files, aliases and own modules."""
