"""Atari BASIC's own statements: variables, memory, colours and sound."""

from beamkit_asm.formats import atari_numbers
from beamkit_asm.formats.atari_basic import IS_DIMENSIONED, TYPED_LINE
from kit.firmware.basic import control, variables
from kit.firmware.basic.atari.interpreter import OFFSET, AtariBasic
from kit.firmware.basic.state import Place, Value


def element(basic: AtariBasic, name: str, first: int, second: int | None = None) -> Place:
    """An array's element, or a part of a string, which counts from 1."""
    if not basic.is_string(name):
        array = basic.state.arrays.get(name)
        if array is None or first >= array.sizes[0] or (second or 0) >= array.sizes[1]:
            raise basic.error("subscript", f"{basic.name_of(name)} needs a larger DIM")
        return variables.element(basic, name, first, second or 0)
    if not first or second == 0:
        raise basic.error("string too long", "a string's first character is number 1")
    return Place(name, first - 1, second)


def assign(basic: AtariBasic, place: Place, _equals: str, value: Value) -> Place:
    """Characters are copied one by one, so A$(2)=A$ fills a string with its first."""
    source = basic.state.last_read
    if isinstance(value, bytes) and source and source.name == place.name:
        distance = (place.offset or 0) - (source.offset or 0)
        if 0 < distance < len(value) and value == basic.fetch(source):
            value = (value[:distance] * (len(value) // distance + 1))[: len(value)]
    basic.store(place, value)
    return place


def value(basic: AtariBasic, place: Place) -> Value:
    basic.state.last_read = place
    return basic.fetch(place)


def dimension(basic: AtariBasic, name: str, first: int, second: int = 0) -> None:
    entry = basic.entry(name)
    kind = basic.read(entry, 1)[0]
    if kind & IS_DIMENSIONED or (basic.is_string(name) and not 0 < first < TYPED_LINE):
        raise basic.error("bad DIM", f"{basic.name_of(name)} has a second DIM, or a bad size")
    if basic.is_string(name):
        fields = basic.allocate(first), 0, first
    else:
        size = (first + 1) * (second + 1) * atari_numbers.SIZE
        fields = basic.allocate(size), first + 1, second + 1
        variables.new_array(basic, name, (first, second), size)
    basic.write(entry, bytes([kind | IS_DIMENSIONED]))
    for index, each in enumerate(fields):
        basic.set_word(entry + OFFSET + 2 * index, each)


def command_clr(basic: AtariBasic) -> None:
    stacks = basic.state.loops, basic.state.subroutines
    basic.forget_variables()
    basic.state.loops, basic.state.subroutines = stacks


def read(basic: AtariBasic, place: Place) -> None:
    store_text(basic, place, variables.next_datum(basic))


def store_text(basic: AtariBasic, place: Place, text: bytes) -> None:
    if basic.is_string(place.name):
        basic.store(place, text)
    elif found := atari_numbers.parse(text):
        basic.store(place, basic.rounded(float(found[0])))
    else:
        raise basic.error("input", f"{text.decode('latin-1')!r} is not a number")


def command_restore(basic: AtariBasic, number: int = 0) -> None:
    """The line need not exist: READ goes on from the next one that does."""
    later = (address for address, line in basic.lines() if line.number >= number)
    basic.state.data = next(later, basic.ram_end), 0


def command_pop(basic: AtariBasic) -> None:
    loops, subroutines = basic.state.loops, basic.state.subroutines
    del (subroutines if subroutines and subroutines[-1].loops == len(loops) else loops)[-1:]


def command_trap(basic: AtariBasic, line: int) -> None:
    basic.state.handler = line if line < TYPED_LINE else None


def on(basic: AtariBasic, choice: int, keyword: str, *lines: float) -> None:
    if 1 <= choice <= len(lines):
        control.on(basic, 1, keyword, basic.integer(lines[choice - 1]))


def command_deg(basic: AtariBasic) -> None:
    basic.state.in_degrees = True


def command_rad(basic: AtariBasic) -> None:
    basic.state.in_degrees = False


def command_poke(basic: AtariBasic, address: int, byte: int) -> None:
    basic.poke(address, bytes([basic.byte(byte)]))
