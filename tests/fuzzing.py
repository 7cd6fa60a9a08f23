"""How long the seeded random tests run. `.ci/run` runs each file that imports this in full."""

import math
import os

SCALE = float(os.environ.get("KIT_FUZZ", "0.25"))


def rounds(in_full):
    return range(math.ceil(in_full * SCALE))
