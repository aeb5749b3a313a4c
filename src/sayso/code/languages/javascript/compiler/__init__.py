"""The client of TypeScript's native compiler."""
