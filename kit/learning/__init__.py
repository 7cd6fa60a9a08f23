"""`kit init`: learns a project's settings by following its own build, in a copy of its folder.

The build becomes a list of *actions*, each a shell command or a call of an assembler, with the
files that it read and wrote. The actions that lead to the program become the steps of `kit.toml`.
"""
