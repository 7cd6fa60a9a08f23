"""The Acorn machines' operating system: 6502 source, with Python for commands and files."""
