"""Claude Code's hooks, one kind of event a file. dispatch.py chooses among them."""
