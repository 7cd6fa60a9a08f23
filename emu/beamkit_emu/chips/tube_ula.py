"""The Tube ULA, as Acorn's application note 004 describes it: four registers in each direction.

Each side has eight addresses: the status of register 1, its data, and so on to register 4.
"""

from typing import Annotated

from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.compiler import hot

R1, R2, R3, R4 = range(4)
REGISTER_NAMES = [f"R{number}_{part}" for number in "1234" for part in ("STATUS", "DATA")]
LONGEST = 24  # register 1 towards the host, which holds any VDU command

# Bits of a status.
HAS_DATA, HAS_ROOM = 0x80, 0x40
# The flags, which the host writes to the first status, and their letters in the note.
R4_INTERRUPTS_HOST = 0x01  # Q
R1_INTERRUPTS = 0x02  # I
R4_INTERRUPTS = 0x04  # J
R3_INTERRUPTS = 0x08  # M
IN_PAIRS = 0x10  # V
RESETS_PARASITE = 0x20  # P
CLEARS_REGISTERS = 0x40  # T
SETS = 0x80  # S: the others are set, and not cleared
FLAGS = 0x3F


class Fifo:
    data: Annotated[list[int], LONGEST]
    first: int
    count: int
    last_read: int  # which an empty one gives again
    is_draining: bool  # in pairs, it has been filled and is not yet empty


class TubeUla:
    flags: int
    to_host: Annotated[list[Fifo], 4]
    to_parasite: Annotated[list[Fifo], 4]


@hot
def clear(ula: TubeUla) -> None:
    """Register 3 is left with a byte for the host, so that it does not ask for an NMI at once."""
    for register in range(4):
        empty(item_at(ula.to_host, register))
        empty(item_at(ula.to_parasite, register))
    put(item_at(ula.to_host, R3), 0, 1)


@hot
def empty(fifo: Fifo) -> None:
    fifo.count, fifo.is_draining = 0, False


@hot
def put(fifo: Fifo, value: int, size: int) -> None:
    """A full register has its last byte overwritten."""
    fifo.count = min(fifo.count + 1, max(size, fifo.count))
    set_item(fifo.data, (fifo.first + fifo.count - 1) % LONGEST, value)
    fifo.is_draining = fifo.is_draining or fifo.count >= size


@hot
def front(fifo: Fifo) -> int:
    return item_at(fifo.data, fifo.first) if fifo.count else fifo.last_read


@hot
def take(fifo: Fifo) -> int:
    fifo.last_read = front(fifo)
    if fifo.count:
        fifo.first, fifo.count = (fifo.first + 1) % LONGEST, fifo.count - 1
    fifo.is_draining = fifo.is_draining and fifo.count != 0
    return fifo.last_read


@hot
def size_of(ula: TubeUla, register: int, is_to_host: bool) -> int:
    if register == R3 and ula.flags & IN_PAIRS:
        return 2
    return LONGEST if register == R1 and is_to_host else 1


@hot
def status(ula: TubeUla, register: int, incoming: Fifo, outgoing: Fifo, is_host: bool) -> int:
    """Register 3 shows data only once it is full, and room only once it is empty."""
    if register == R3:
        has_data, has_room = incoming.is_draining, not outgoing.is_draining
    else:
        has_data = incoming.count != 0
        has_room = outgoing.count < size_of(ula, register, not is_host)
    return has_data * HAS_DATA | has_room * HAS_ROOM | (ula.flags if register == R1 else FLAGS)


@hot
def needs_service(ula: TubeUla) -> bool:
    """The note's N flag: register 3 has data for the parasite, or wants some from it."""
    return item_at(ula.to_parasite, R3).is_draining or not item_at(ula.to_host, R3).count


@hot
def host_peek(ula: TubeUla, offset: int) -> int:
    register = offset >> 1
    incoming, outgoing = item_at(ula.to_host, register), item_at(ula.to_parasite, register)
    return front(incoming) if offset & 1 else status(ula, register, incoming, outgoing, True)


@hot
def parasite_peek(ula: TubeUla, offset: int) -> int:
    register = offset >> 1
    incoming, outgoing = item_at(ula.to_parasite, register), item_at(ula.to_host, register)
    if offset & 1:
        return front(incoming)
    found = status(ula, register, incoming, outgoing, False)
    return found & ~HAS_DATA | needs_service(ula) * HAS_DATA if register == R3 else found


@hot
def host_read(ula: TubeUla, offset: int) -> int:
    return take(item_at(ula.to_host, offset >> 1)) if offset & 1 else host_peek(ula, offset)


@hot
def parasite_read(ula: TubeUla, offset: int) -> int:
    return take(item_at(ula.to_parasite, offset >> 1)) if offset & 1 else parasite_peek(ula, offset)


@hot
def host_write(ula: TubeUla, offset: int, value: int) -> None:
    if offset & 1:
        put(item_at(ula.to_parasite, offset >> 1), value, size_of(ula, offset >> 1, False))
    elif offset == 0 and value & SETS:
        ula.flags |= value & FLAGS
        if value & CLEARS_REGISTERS:
            clear(ula)
    elif offset == 0:
        ula.flags &= ~value


@hot
def parasite_write(ula: TubeUla, offset: int, value: int) -> None:
    if offset & 1:
        put(item_at(ula.to_host, offset >> 1), value, size_of(ula, offset >> 1, True))


@hot
def interrupts_host(ula: TubeUla) -> bool:
    return ula.flags & R4_INTERRUPTS_HOST != 0 and item_at(ula.to_host, R4).count != 0


@hot
def parasite_requests(ula: TubeUla) -> int:
    """A bit for each register that is interrupting the parasite. Register 3's is the NMI."""
    flags = ula.flags
    first = flags & R1_INTERRUPTS != 0 and item_at(ula.to_parasite, R1).count != 0
    third = flags & R3_INTERRUPTS != 0 and needs_service(ula)
    fourth = flags & R4_INTERRUPTS != 0 and item_at(ula.to_parasite, R4).count != 0
    return first * (1 << R1) | third * (1 << R3) | fourth * (1 << R4)
