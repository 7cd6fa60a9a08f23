"""Makes .atr images, which the kit only reads."""

import struct


def atr_image(sector_size, sectors):
    sizes = [128] * 3 + [sector_size] * len(sectors)
    body = b"".join(each.ljust(size, b"\0") for each, size in zip(sectors, sizes, strict=False))
    high, low = divmod(len(body) // 16, 0x10000)
    return struct.pack("<HHHB9x", 0x0296, low, sector_size, high) + body
