"""Takes the Python and the requirements out of answers, notebooks and scripts."""
