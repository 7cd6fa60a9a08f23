"""ROM bank 10, which has the audio calls. 6502 code drives the chips, and Python calculates."""
