"""GTIA's 256 colours as RGB. No two televisions agree, so these follow the ideal signal."""

from functools import cache

import numpy as np

from beamkit_emu.state import Bytes

# The phase of each hue from 1 on, in degrees of the U-V plane.
PAL_PHASES = [22.5 * step for step in (6, 5, 4, 3, 2, 1, -1, -2, -3, -4, -6, -7, -8, -9, -10)]
NTSC_PHASES = [180 - 24 * hue for hue in range(1, 16)]
SATURATION = 0.17
YUV_TO_RGB = np.array([[1, 1, 1], [0, -0.395, 2.032], [1.140, -0.581, 0]])


@cache
def palette(is_pal: bool) -> Bytes:
    phases = np.radians(PAL_PHASES if is_pal else NTSC_PHASES)
    u, v = (np.repeat([0, *SATURATION * wave(phases)], 16) for wave in (np.cos, np.sin))
    luminance = np.tile(np.linspace(0, 1, 16), 16)
    rgb = np.stack([luminance, u, v], axis=1) @ YUV_TO_RGB
    colours: Bytes = (rgb.clip(0, 1) * 255).round().astype(np.uint8)
    colours.flags.writeable = False
    return colours
