"""Tries a program with ranges of defines, and finds the values that pass."""
