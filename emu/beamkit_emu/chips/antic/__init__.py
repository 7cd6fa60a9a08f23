"""ANTIC, which runs the display list, steals the CPU's cycles and sends GTIA the playfield.

As a scan line starts, `display_list` decides what it shows and `dma` marks each cycle that it will
take, unless `plans` remembers a line like it. `playfield` does the fetches later, when something
depends on them. Cycles have the numbers that the Altirra Hardware Reference Manual gives them.

Not emulated: the light pen, and the garbled picture of a playfield that fails to stop (the cycles
that it steals are right). The display list and the players are read as the line starts, not on
cycles 1 to 7.
"""
