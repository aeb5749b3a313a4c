"""Resolves what a unit declares and imports to real releases, and reports the rest."""
