"""The NMOS 6502, an instruction at a time, with every bus cycle that the real one makes.

An instruction is an addressing mode (`addressing`), a pattern of access (`core`) and an operation
(`operations`). Those that move the program counter or the stack are in `control`.

Not emulated: RDY, SO and the reset sequence. ANE and LXA, which differ from chip to chip, use the
constant $EE.
"""
