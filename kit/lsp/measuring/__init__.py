"""Runs the program in a second process, to find its handlers' figures and its hazards."""
