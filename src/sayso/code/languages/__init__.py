"""One folder a language. None imports another."""
