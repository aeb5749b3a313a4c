"""What the checks found out. The rules turn these facts into findings."""
