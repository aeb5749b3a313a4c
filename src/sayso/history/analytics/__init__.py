"""Statistics over the history."""
