"""TypeScript's native compiler, asked about one case at a time."""
