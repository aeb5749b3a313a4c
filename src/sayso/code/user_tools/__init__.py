"""External checkers that the user's settings name, read through SARIF."""
