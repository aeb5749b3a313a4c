"""Judges each use of a name against what is really there."""
