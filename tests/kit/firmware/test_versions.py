"""The store for what programs write, against plain copies of each version."""

import random

from kit.firmware.versions import ORIGINAL, Change, VersionedFiles


def test_any_version_can_be_read_and_changed_in_any_order():
    rng, originals = random.Random(1), {"A": b"first"}
    store, copies = VersionedFiles(originals), {ORIGINAL: originals}
    for _ in range(500):
        version, name = rng.choice(list(copies)[-20:]), rng.choice("AB")
        data, offset = rng.randbytes(3), rng.choice([None, 0, 2, 9])
        if offset is None:
            data = whole = rng.choice([data, None])
        else:
            old = (copies[version].get(name) or b"").ljust(offset, b"\0")
            whole = old[:offset] + data + old[offset + 3 :]
        copies[store.add(version, Change(name, data, offset))] = copies[version] | {name: whole}
        version = rng.choice(list(copies))
        assert store.read(version, name) == copies[version].get(name)
