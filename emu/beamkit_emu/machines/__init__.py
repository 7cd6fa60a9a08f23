"""Machines: memory maps, clocks and the wiring between chips."""
