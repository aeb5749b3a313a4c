"""JavaScript and TypeScript: the compiler nominates, and the shipped JavaScript confirms."""
