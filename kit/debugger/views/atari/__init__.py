"""The Atari's ANTIC and GTIA."""
