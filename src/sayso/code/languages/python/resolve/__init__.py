"""Looks up each name and call of a program in the releases that it would run against."""
