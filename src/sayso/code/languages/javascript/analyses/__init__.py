"""Security, error handling, stubs and other checks that need only the syntax tree."""
