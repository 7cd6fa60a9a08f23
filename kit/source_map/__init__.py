"""Which of a program's code is where in a running machine, and what has happened if none is."""
