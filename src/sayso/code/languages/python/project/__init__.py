"""Works out the requirements, own modules and Python version that apply to each program."""
