"""GTIA, which lays players and missiles over ANTIC's playfield, colours it and finds collisions.

Positions are colour clocks, two to a CPU cycle, as in the HPOS registers. The chip draws only when
something depends on it: before PRIOR is written or a collision is read, and at the end of a line.

Not emulated: NTSC's artefact colours, PAL's blending of lines, and the single stray pixel where a
GTIA mode is switched in the middle of a line.
"""
