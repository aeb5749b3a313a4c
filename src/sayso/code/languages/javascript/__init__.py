"""JavaScript and TypeScript. Each compiler diagnostic is confirmed against the package's code."""
