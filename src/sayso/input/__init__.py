"""Reads files and answers. Every subject shares these readers."""
