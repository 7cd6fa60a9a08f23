"""The NMOS 6502, the WDC 65C02 and the 65C12, an instruction at a time, with every bus cycle.

An instruction is an addressing mode (`addressing`), a pattern of access (`core`) and an operation
(`operations`). Those that move the program counter or the stack are in `control`. A machine chooses
the 65C02 by wiring `bus.is_cmos`, and the 65C12 by wiring `bus.is_65c12` as well. Their own
instructions are in `cmos`.

Two files exist only for speed. `fast_path` runs an instruction without its separate bus cycles,
when nothing could see them, and `idle_loops` helps to skip a loop that only waits.

A machine's bus deals with RDY. Not emulated: SO and the reset sequence. ANE and LXA, which differ
from chip to chip, use the constant $EE.
"""
