"""The workspace as a reset leaves it."""

from kit.firmware.atari.workspace import Workspace

RAM_END, FREE_MEMORY = 0xC000, 0x0700
# A warm start clears these and leaves the rest, which is the program's.
SYSTEM_VARIABLES = range(0x10, 0x80), range(0x200, 0x3ED)
NTSC_BITS = 0x0E  # of GTIA's PAL register

_BYTES = {
    "BRKKEY": 0xFF,
    "LMARGN": 2,
    "RMARGN": 39,
    "RAMTOP": RAM_END >> 8,
    "RAMSIZ": RAM_END >> 8,
    "CHSALT": 0xCC,
    "CRETRY": 13,
    "DRETRY": 1,
    "SHFLOK": 0x40,
    "CH": 0xFF,
    "CH1": 0xFF,
    "BASICF": 1,
}


def reset(memory: Workspace, pal_register: int) -> None:
    if memory["WARMST"]:
        for area in SYSTEM_VARIABLES:
            memory.write(area.start, bytes(len(area)))
    else:
        memory.write(0, bytes(RAM_END))
        memory.set_word("DOSVEC", memory.address("finished"))
        memory.set_word("DOSINI", memory.address("do_nothing"))
    for name, value in _BYTES.items():
        memory[name] = value
    is_pal = not pal_register & NTSC_BITS
    memory["PALNTS"] = is_pal
    memory["KRPDEL"], memory["KEYREP"] = (40, 5) if is_pal else (48, 6)
    memory.set_word("MEMLO", FREE_MEMORY)
    memory.set_word("BRKKY", memory.address("break_pressed"))
    memory.set_word("KEYDEF", memory.address("key_table"))
    memory.write("PUPBT1", b"\x5c\x93\x25")  # the sign that the power has been on
