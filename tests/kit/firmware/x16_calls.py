"""Calls to the X16's KERNAL, made from Python."""

CHROUT = 0xFFD2


def print_to(machine, text):
    for code in text:
        machine.call(CHROUT, a=code)
