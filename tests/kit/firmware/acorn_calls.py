"""Calls to an Acorn operating system, made from Python."""

OSRDCH, OSWRCH, OSWORD, OSBYTE, OSCLI = 0xFFE0, 0xFFEE, 0xFFF1, 0xFFF4, 0xFFF7


def vdu(machine, *codes):
    for code in codes:
        machine.call(OSWRCH, a=code & 0xFF)


def osbyte(machine, number, x=0, y=0):
    result = machine.call(OSBYTE, a=number, x=x, y=y)
    return result.x, result.y


def with_text(machine, routine, text, a=0):
    machine.memory[0x2100:] = text.encode() + b"\r"
    return machine.call(routine, a=a, x=0, y=0x21)


def star(machine, *commands):
    for command in commands:
        with_text(machine, OSCLI, command)
