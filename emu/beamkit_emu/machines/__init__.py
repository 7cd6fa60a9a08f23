"""Machines: memory maps, clocks and the wiring between chips.

Every machine's folder has the same files for the same jobs. These are compiled:

- `board`: the state, and the addresses of the parts;
- `memory_map` and `banks`: what is at each address;
- `bus`: how long an access takes, and when the chips wake;
- `video`, `sound` and `tears`: the chips' connections, where those need code;
- `idle_loops`: when a loop that only waits can be skipped;
- `wiring`: the entry point.

These are for Python: `model`, with its `screen`, `keys` and `interrupts`.
"""
