"""What is wrong with code apart from the names in it: security, unfinished work and lint."""
