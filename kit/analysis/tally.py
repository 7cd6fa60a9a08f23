"""Running totals of rows of figures, by a key such as a packed location."""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]

_HASH_BITS = 0xFFFF
_UNSEEN = np.iinfo(np.int64).min


class Tally:
    """Most keys have come before, so a vectorised cache by hash saves a dictionary look-up."""

    def __init__(self, columns: int) -> None:
        self._slots: dict[int, int] = {}
        self._latest_keys = np.full(_HASH_BITS + 1, _UNSEEN)
        self._latest_slots = np.zeros(_HASH_BITS + 1, np.int64)
        self._totals = np.zeros((0, columns), np.int64)

    def add(self, keys: Numbers, rows: Numbers) -> None:
        hashes = _hashes(keys)
        slots = self._latest_slots[hashes]
        missed = np.flatnonzero(self._latest_keys[hashes] != keys)
        if len(missed):
            slots[missed] = self._look_up(keys[missed])
        columns = self._totals.shape[1]
        if len(self._slots) > len(self._totals):
            self._totals = np.vstack(
                [self._totals, np.zeros((len(self._slots), columns), np.int64)]
            )
        cells = slots[:, None] * columns + np.arange(columns)
        np.add.at(
            self._totals.reshape(-1), cells.ravel(), rows.astype(np.int64, copy=False).ravel()
        )

    def by_key(self) -> dict[int, Numbers]:
        """The totals, in the order in which their keys first came."""
        return dict(zip(self._slots, self._totals, strict=False))

    def _look_up(self, keys: Numbers) -> Numbers:
        distinct, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
        for key in distinct[np.argsort(firsts)].tolist():
            self._slots.setdefault(key, len(self._slots))
        slots: Numbers = np.array([self._slots[key] for key in distinct.tolist()])
        hashes = _hashes(distinct)
        self._latest_keys[hashes], self._latest_slots[hashes] = distinct, slots
        return slots[groups]


def _hashes(keys: Numbers) -> Numbers:
    """The bank and the overlay are mixed in, since many of those share each address."""
    return (keys + 0x2F1 * (keys >> 16) + 0x9E3 * (keys >> 32)) & _HASH_BITS
