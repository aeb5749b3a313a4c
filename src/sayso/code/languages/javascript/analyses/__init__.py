"""JavaScript and TypeScript, parsed and searched by ast-grep."""
