"""The built-in operating system of the Atari 800XL."""
