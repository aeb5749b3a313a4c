"""Other people's checkers, named in the user's own settings and read through SARIF."""
