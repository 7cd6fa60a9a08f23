"""The original Game Boy (DMG-B): an SM83 at 4.19 MHz, with no boot ROM."""
