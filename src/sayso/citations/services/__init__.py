"""Scholarly services, one per file. Only ids and titles are sent to them."""
