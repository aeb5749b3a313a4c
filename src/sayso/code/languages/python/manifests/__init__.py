"""Reads requirements from manifests, lock files and install commands."""
