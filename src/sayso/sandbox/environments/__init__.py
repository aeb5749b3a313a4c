"""Prepares interpreters and dependencies outside the sandbox, without running package code."""
