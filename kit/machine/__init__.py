"""A machine to run, poke and question from Python."""
