"""The emulator: it runs machine code, and gives frames, sound and a log of events.

All of the kit's compiled code is here. Start with `system`, which is what every machine has, and
then read `machines/electron`. Throughout, `m` is a machine's state.
"""
