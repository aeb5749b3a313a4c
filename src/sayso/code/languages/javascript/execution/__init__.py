"""Plans the runs of JavaScript and TypeScript: programs, examples, tests and builds."""
