"""What each 6502 instruction reads, works out and writes."""

from beamkit_asm.bounds.effects import Effect, Results, bit_changes, effect

STATUS = {"carry": 0, "zero": 1, "decimal": 3, "overflow": 6, "negative": 7}  # with their bits


def _tested(value: int) -> Results:
    return value & 0xFF, value >> 7 & 1, int(value & 0xFF == 0)


def _carried(value: int) -> Results:
    return *_tested(value), value >> 8 & 1


def _add(a: int, value: int, carry: int) -> Results:
    total = a + value + carry
    return *_carried(total), ((a ^ total) & (value ^ total)) >> 7 & 1


def _subtract(a: int, value: int, carry: int) -> Results:
    return _add(a, value ^ 0xFF, carry)


def _compare(register: int, value: int) -> Results:
    return _carried(register + (value ^ 0xFF) + 1)[1:]


def _shift_left(value: int, carry: int = 0) -> Results:
    return _carried(value << 1 | carry)


def _shift_right(value: int, carry: int = 0) -> Results:
    return *_tested(carry << 7 | value >> 1), value & 1


def _test_bits(a: int, value: int) -> Results:
    return value >> 7, value >> 6 & 1, int(a & value == 0)


def _of_register(name: str) -> dict[str, Effect]:
    letter = name.upper()
    return {
        f"LD{letter}": effect(_tested, "operand", f"{name} NZ"),
        f"ST{letter}": effect(lambda value: (value,), name, "operand"),
        "CMP" if name == "a" else f"CP{letter}": effect(_compare, f"{name} operand", "NZ carry"),
    }


def _steps(up: str, down: str, place: str) -> dict[str, Effect]:
    return {
        up: effect(lambda value: _tested(value + 1), place, f"{place} NZ"),
        down: effect(lambda value: _tested(value - 1), place, f"{place} NZ"),
    }


EFFECTS = {
    **_of_register("a"),
    **_of_register("x"),
    **_of_register("y"),
    **_steps("INC", "DEC", "operand"),
    **_steps("INX", "DEX", "x"),
    **_steps("INY", "DEY", "y"),
    "TAX": effect(_tested, "a", "x NZ"),
    "TAY": effect(_tested, "a", "y NZ"),
    "TXA": effect(_tested, "x", "a NZ"),
    "TYA": effect(_tested, "y", "a NZ"),
    "AND": effect(lambda a, value: _tested(a & value), "a operand", "a NZ"),
    "ORA": effect(lambda a, value: _tested(a | value), "a operand", "a NZ"),
    "EOR": effect(lambda a, value: _tested(a ^ value), "a operand", "a NZ"),
    "ADC": effect(_add, "a operand carry", "a NZ carry overflow"),
    "SBC": effect(_subtract, "a operand carry", "a NZ carry overflow"),
    "ASL": effect(_shift_left, "operand", "operand NZ carry"),
    "ROL": effect(_shift_left, "operand carry", "operand NZ carry"),
    "LSR": effect(_shift_right, "operand", "operand NZ carry"),
    "ROR": effect(_shift_right, "operand carry", "operand NZ carry"),
    "BIT": effect(_test_bits, "a operand", "negative overflow zero"),
    "BIT#": effect(lambda a, value: _test_bits(a, value)[2:], "a operand", "zero"),
    "STZ": effect(lambda: (0,), "", "operand"),
    "TSB": effect(lambda a, value: (value | a, int(a & value == 0)), "a operand", "operand zero"),
    "TRB": effect(lambda a, value: (value & ~a, int(a & value == 0)), "a operand", "operand zero"),
    "LAX": effect(lambda value: (value, *_tested(value)), "operand", "a x NZ"),
    "SAX": effect(lambda a, x: (a & x,), "a x", "operand"),
    **bit_changes("RMB", "SMB"),
}

# The undocumented instructions whose results are not worked out, and what they may change.
UNFOLLOWED = {
    name: f"{places} negative zero carry overflow".split()
    for names, places in [
        ("SLO RLA SRE RRA ISC", "operand a"),
        ("DCP SHA SHX SHY", "operand"),
        ("ANC ALR ARR ANE", "a"),
        ("LXA SBX", "a x"),
    ]
    for name in names.split()
}

SETTINGS = {
    "CLC": ("carry", 0),
    "SEC": ("carry", 1),
    "CLD": ("decimal", 0),
    "SED": ("decimal", 1),
    "CLV": ("overflow", 0),
}
BRANCHES = {
    "BPL": ("negative", 0),
    "BMI": ("negative", 1),
    "BVC": ("overflow", 0),
    "BVS": ("overflow", 1),
    "BCC": ("carry", 0),
    "BCS": ("carry", 1),
    "BNE": ("zero", 0),
    "BEQ": ("zero", 1),
}
