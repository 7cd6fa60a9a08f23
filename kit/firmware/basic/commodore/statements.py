"""The X16's own statements for variables, memory and machine code."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from kit.firmware.basic import control, functions, variables
from kit.firmware.basic.commodore.interpreter import RAM_BANK, ROM_BANK, CommodoreBasic
from kit.firmware.basic.errors import missing
from kit.firmware.basic.state import Call, Place, Position, Task, Value

BANKED_RAM, ROM, KERNAL_BANKS = 0xA000, 0xC000, (0, 4)
SAVED_REGISTERS = 0x030C
DEFAULT_HIGHEST = 10  # of an array that no DIM has made
READST, SETTIM, RDTIM, SET_DATE_TIME, GET_DATE_TIME = 0xFFB7, 0xFFDB, 0xFFDE, 0xFF4D, 0xFF50
I2C_READ, I2C_WRITE = 0xFEC6, 0xFEC9
R0 = 2

_NUMBER = re.compile(rb"(?s)([-+]?)(?:\$([0-9A-F]*)|%%([01]*)|(%s))?(.*)" % functions.NUMBER)


def element(basic: CommodoreBasic, name: str, *subscripts: int) -> Place:
    if name not in basic.state.arrays:
        dimension(basic, name, *[DEFAULT_HIGHEST] * len(subscripts))
    return variables.element(basic, name, *(basic.within(each, 0, 0x7FFF) for each in subscripts))


def dimension(basic: CommodoreBasic, name: str, *highest: int) -> None:
    if highest:
        element_size = 2 if "%" in name else 3 if "$" in name else 5
        room = (basic.ram_end - basic.state.program_end) // element_size
        variables.new_array(basic, name, [basic.within(each, 0, 0x7FFF) for each in highest], room)


def value(basic: CommodoreBasic, place: Place) -> Value:
    if place.name == "ST":
        return (basic.kernal(READST).a ^ 0x80) - 0x80
    if place.name == "TI":
        return _frames(basic)
    if place.name in ("TI$", "DA$"):
        basic.kernal(GET_DATE_TIME)
        year, month, day, *time = basic.read(R0, 6)
        parts = time if place.name == "TI$" else [1900 + year, month, day]
        return b"".join(b"%02d" % each for each in parts)
    return basic.fetch(place)


def _frames(basic: CommodoreBasic) -> int:
    return int.from_bytes(bytes(basic.kernal(RDTIM)[:3]), "little")


def assign(basic: CommodoreBasic, place: Place, _equals: str, value: Value) -> Place:
    if place.name == "TI":
        basic.kernal(SETTIM, *(basic.converted(value, int) & 0xFFFFFF).to_bytes(3, "little"))
    elif place.name in ("TI$", "DA$"):
        _set_clock(basic, place.name, basic.converted(value, bytes))
    else:
        basic.store(place, value)
    return place


def _set_clock(basic: CommodoreBasic, name: str, text: bytes) -> None:
    is_time = name == "TI$"
    if not text.isdigit() or len(text) != (6 if is_time else 8):
        raise basic.error("argument", f"{name} takes {'HHMMSS' if is_time else 'YYYYMMDD'}")
    parts = int(text[:-4]) - (0 if is_time else 1900), int(text[-4:-2]), int(text[-2:])
    basic.kernal(GET_DATE_TIME)
    basic.once(basic.write, R0 + 3 * is_time, bytes(map(basic.byte, parts)))
    basic.kernal(SET_DATE_TIME)


def read(basic: CommodoreBasic, place: Place) -> None:
    if not store_text(basic, place, text := variables.next_datum(basic)):
        raise basic.error("syntax", f"{text.decode('latin-1')!r} in DATA is not a number")


def store_text(basic: CommodoreBasic, place: Place, text: bytes) -> bool:
    """Store an item of DATA or INPUT. Return False if a number is wanted and it is not one."""
    if "$" in place.name:
        basic.store(place, text[1:].partition(b'"')[0] if text.startswith(b'"') else text)
        return True
    number, rest = number_and_rest(text)
    if not rest:
        basic.store(place, basic.rounded(number))
    return not rest


def number_and_rest(text: bytes) -> tuple[float, bytes]:
    match = _NUMBER.match(text.replace(b" ", b""))
    assert match
    sign, hexadecimal, binary, decimal, rest = match.groups(b"")
    prefixed = int(hexadecimal, 16) if hexadecimal else int(binary or b"0", 2)
    size = prefixed or functions.number_in(decimal) or 0
    return -size if sign == b"-" else size, rest


def if_then(basic: CommodoreBasic, condition: Value, line: int | None = None) -> None:
    control.if_then(basic, bool(condition), line)


def if_goto(basic: CommodoreBasic, condition: Value, _keyword: str, line: int) -> None:
    if_then(basic, condition, line)


def on(basic: CommodoreBasic, choice: int, keyword: str, *lines: int) -> None:
    control.on(basic, basic.byte(choice), keyword, *lines)


def define(basic: CommodoreBasic, definition: tuple[str, int]) -> None:
    name, offset = definition
    basic.state.functions[name] = Position(basic.task.address + offset, basic.state.position.line)


def call_definition(basic: CommodoreBasic, name: str, argument: float) -> Any:
    if name not in basic.state.functions:
        raise basic.error("no such definition", f"no DEF FN{name} has run")
    address, line = basic.state.functions[name]
    return basic.nested(Task(basic.text_at(address), "definition", address), line, "FN", argument)


def parameter(basic: CommodoreBasic, place: Place) -> None:
    caller = basic.state.callers[-1]
    caller.saved.append((place, basic.fetch(place)))
    basic.store(place, caller.arguments[0])


def definition(basic: CommodoreBasic, _parameter: None, _equals: str, result: float) -> NoReturn:
    basic.return_value(result)


def command_bank(basic: CommodoreBasic, ram: int, rom: int | None = None) -> None:
    choose_bank(basic, ram)
    basic.state.ram_bank = ram
    basic.state.rom_bank = basic.state.rom_bank if rom is None else basic.byte(rom)


def choose_bank(basic: CommodoreBasic, bank: int) -> None:
    basic.call(Call(RAM_BANK, basic.byte(bank), mnemonic="STA"))


@contextmanager
def _in_chosen_bank(basic: CommodoreBasic, address: int) -> Iterator[None]:
    """Reach an address in the banks that BANK has chosen, whichever are switched in."""
    state = basic.state
    if basic.address(address) >= ROM and state.rom_bank not in KERNAL_BANKS:
        raise missing(f"PEEK and POKE in ROM bank {state.rom_bank}")
    present = basic.once(basic.model.peek, RAM_BANK)
    if must_switch := address >= BANKED_RAM and present != state.ram_bank:
        choose_bank(basic, state.ram_bank)
    yield
    if must_switch:
        choose_bank(basic, present)


def function_peek(basic: CommodoreBasic, address: int) -> int:
    with _in_chosen_bank(basic, address):
        return basic.peek(address)[0]


def command_poke(basic: CommodoreBasic, address: int, byte: int) -> None:
    if address == RAM_BANK:
        choose_bank(basic, byte)
    elif address != ROM_BANK:
        with _in_chosen_bank(basic, address):
            basic.poke(address, bytes([basic.byte(byte)]))


def command_wait(basic: CommodoreBasic, address: int, mask: int, inverted: int = 0) -> None:
    if not (function_peek(basic, address) ^ basic.byte(inverted)) & basic.byte(mask):
        basic.state.position = basic.state.position._replace(address=basic.task.address)


def command_sys(basic: CommodoreBasic, address: int) -> None:
    if basic.address(address) >= ROM and basic.state.rom_bank not in KERNAL_BANKS:
        address = basic.far(address, basic.state.rom_bank)
    choose_bank(basic, basic.state.ram_bank)
    a, x, y, flags = basic.once(basic.read, SAVED_REGISTERS, 4)
    reply = basic.call(Call(address, a, x, y, flags))
    basic.write(SAVED_REGISTERS, bytes(reply._replace(flags=reply.flags | 0x30)))


def command_sleep(basic: CommodoreBasic, frames: int = 0) -> None:
    now = _frames(basic)
    basic.state.task = Task(
        (now + basic.address(frames) + 1).to_bytes(4), "sleep", basic.state.position.address - 4
    )


def sleep(basic: CommodoreBasic, last_frame: bytes) -> None:
    if _frames(basic) < int.from_bytes(last_frame):
        basic.state.cycles_owed += basic.cycles_per_second // 1000
        basic.state.task = Task(last_frame, "sleep", basic.task.address)


def function_i2cpeek(basic: CommodoreBasic, device: int, register: int) -> int:
    reply = basic.kernal(I2C_READ, 0, basic.byte(device), basic.byte(register))
    return -1 if reply.carry else reply.a


def command_i2cpoke(basic: CommodoreBasic, device: int, register: int, byte: int) -> None:
    basic.kernal(I2C_WRITE, basic.byte(byte), basic.byte(device), basic.byte(register))
