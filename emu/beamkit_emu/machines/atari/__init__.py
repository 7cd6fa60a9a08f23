"""The Atari 800XL."""
