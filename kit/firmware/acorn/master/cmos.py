"""What *CONFIGURE keeps in the clock chip's RAM, laid out as the Reference Manual has it."""

from beamkit_emu.chips import mc146818

DFS_SLOT, BASIC_SLOT = 9, 12


def settings(filing_system: int = DFS_SLOT, language: int = BASIC_SLOT) -> bytes:
    """The CMOS RAM's bytes, for the slots of the default filing system and language."""
    chosen = {
        5: language << 4 | filing_system,
        6: 0xFF,  # no ROM is unplugged
        7: 0xFF,
        10: 0x17,  # MODE 7 and TV 0,1
        11: 0xE0,  # FLOPPY, NODIR, CAPS and FDRIVE 0
        12: 50,  # DELAY
        13: 8,  # REPEAT
        14: 10,  # IGNORE
        15: 0x38,  # PRINT 1, BAUD 7 and NOTUBE
        16: 0xA2,  # DATA 5, NOBOOT and LOUD
    }
    return bytes(chosen.get(index, 0) for index in range(mc146818.SIZE - mc146818.RAM))
