"""What a release really holds, read from its JavaScript and its declarations."""
