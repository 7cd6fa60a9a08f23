"""The NMOS 6502, the WDC 65C02 and the 65C12, an instruction at a time, with every bus cycle.

An instruction is an addressing mode (`addressing`), a pattern of access (`core`) and an operation
(`operations`). Those that move the program counter or the stack are in `control`.
A machine chooses the 65C02 by wiring `bus.is_cmos`; what is peculiar to it is in `cmos`.
For the 65C12, it wires `bus.is_65c12` as well.

Most instructions need no such care, and `free_running` takes those whole.

RDY is the business of a machine's bus.

Not emulated: SO and the reset sequence. ANE and LXA, which differ from chip to chip, use the
constant $EE.
"""
