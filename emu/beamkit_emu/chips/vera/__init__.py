"""VERA, the Commander X16's video chip, with VGA timing.

`layers` and `sprites` draw a line into `line_buffers` during the line before it, from the registers
and VRAM as they were when that began. `composer` mixes, scales and colours the buffers as the beam
passes. `registers` is the CPU's side, with `ports` and `fx` behind it. `psg` and `pcm` make the
sound.

Not emulated: SPI, interlaced timing, the time that a reset takes, and the tear in a line that is
being drawn when its layer's registers change.
"""
