"""The one shell reader, and the files that hold shell commands."""
