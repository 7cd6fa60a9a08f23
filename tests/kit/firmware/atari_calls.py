"""Calls to the Atari's operating system, made from Python."""

DSKINV, CIOV, SIOV = 0xE453, 0xE456, 0xE459
OPEN, GET_RECORD, GET_BYTES, PUT_RECORD, PUT_BYTES, CLOSE, DRAW, FILL = 3, 5, 7, 9, 11, 12, 17, 18
ROWCRS, SAVMSC, SDLSTL, ATACHR, FILDAT, CH = 0x54, 0x58, 0x230, 0x2FB, 0x2FD, 0x2FC
BUFFER, SCREEN, WINDOW = 0x4000, 0xBC40, 0xBF60


def poke(machine, address, data):
    machine.memory[address : address + len(data)] = data


def peek(machine, address, length):
    return bytes(machine.memory[address : address + length])


def word(machine, address):
    return int.from_bytes(peek(machine, address, 2), "little")


def cio(machine, channel, command, data=b"", length=None, aux=b"", a=0):
    block = 0x340 + 16 * channel
    poke(machine, BUFFER, data)
    poke(machine, block + 2, bytes([command, 0, 0, BUFFER >> 8]))
    poke(machine, block + 8, (len(data) if length is None else length).to_bytes(2, "little") + aux)
    return machine.call(CIOV, x=16 * channel, a=a)


def position(machine, column, row):
    poke(machine, ROWCRS, bytes([row]) + column.to_bytes(2, "little"))
