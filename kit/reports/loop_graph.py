"""A loop's busy time, pass by pass, as a picture for a page."""

from xml.etree.ElementTree import Element, SubElement

import numpy as np

from kit.analysis.loops.loop import Loop

MOST_BARS, HEIGHT = 600, 100


def svg(loop: Loop) -> Element:
    """A bar for each pass, or for the worst of several, and a line at the usual period."""
    groups = np.array_split(loop.rows, min(len(loop.rows), MOST_BARS))
    budget = loop.usual.period
    top = min(max(loop.busy.max, 1.1 * budget), 3 * budget)
    box = {"viewBox": f"0 0 {len(groups)} {HEIGHT}", "preserveAspectRatio": "none"}
    root = Element("svg", box | {"class": "passes", "role": "img", "aria-label": "Busy time"})
    for x, group in enumerate(groups):
        worst = group[np.lexsort((group["busy"], group["dropped"]))[-1]]
        height = HEIGHT * min(worst["busy"] / top, 1)
        place = {"x": str(x), "y": f"{HEIGHT - height:.1f}", "height": f"{height:.1f}"}
        kind = "dropped" if worst["dropped"] else "kept"
        bar = SubElement(root, "rect", place | {"width": "0.85", "class": kind})
        SubElement(bar, "title").text = f"frame {worst['frame']}: {worst['busy']:,} clocks busy"
    y = f"{HEIGHT * (1 - budget / top):.1f}"
    SubElement(root, "line", x1="0", x2=str(len(groups)), y1=y, y2=y)
    return root
