"""The Electron's ULA: its display, its interrupts, its tone and its registers.

Time is in 2 MHz clocks, and a line starts with its first pixel. The positions of the interrupts and
of vsync are those of David Banks's captures from Ferranti and Synertek chips.

Not emulated: the cassette interface, and the NMI's hold on RAM.
"""
