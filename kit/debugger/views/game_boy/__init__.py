"""The PPU of the Game Boy and of the Color."""
