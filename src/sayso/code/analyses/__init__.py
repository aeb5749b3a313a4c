"""The language-neutral parts of the analyses of security, secrets and unfinished work."""
