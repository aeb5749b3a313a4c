"""A proxy between a client and its provider, which checks the answers that pass through."""
