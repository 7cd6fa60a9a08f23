"""A hash table that numbers keys in the order in which they first come."""

from typing import Annotated

import numpy as np

from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.compiler import hot
from beamkit_emu.state import Int32

CHAINS = 0x4000


class Key:
    first: int
    second: int
    third: int
    link: int  # 1 + the number of the next in its chain, or 0


class Numbering:
    """Its owner has the list of keys, and makes sure that there is room in it."""

    count: int
    links: Annotated[list[Int32], CHAINS]


@hot
def number_of(numbering: Numbering, keys: list[Key], first: int, second: int, third: int) -> int:
    mixed = first + 0x3D5 * second + 0x1F3B * third
    chain = (mixed + 0x25 * (mixed >> 16) + 0x6C1 * (mixed >> 32)) & CHAINS - 1
    link = item_at(numbering.links, chain)
    while link:
        key = item_at(keys, link - 1)
        if key.first == first and key.second == second and key.third == third:
            return link - 1
        link = key.link
    key = item_at(keys, numbering.count)
    key.first, key.second, key.third = first, second, third
    key.link = item_at(numbering.links, chain)
    numbering.count += 1
    set_item(numbering.links, chain, numbering.count)
    return numbering.count - 1


def clear(numbering: Numbering) -> None:
    if numbering.count:
        numbering.count = 0
        np.asarray(numbering.links)[:] = 0
