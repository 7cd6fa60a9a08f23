"""How the public Game Boy test ROMs give their verdicts."""

import kit

SHOOTOUT = "GBEmulatorShootout/testroms"
PASS, FAIL = [3, 5, 8, 13, 21, 34], [0x42] * 6  # in the registers, as Mooneye's tests leave them
BLARGGS_PASS = b"\x00\xde\xb0\x61"  # a status of 0, and a signature


def passes(path, frames, **options):
    machine = kit.boot(path, **options)
    while machine.frame < frames:
        machine.run(frames=10)
        registers = [getattr(machine.cpu, name) for name in "bcdehl"]
        if registers in (PASS, FAIL):
            break
    return registers == PASS


def blarggs_result(path):
    machine = kit.boot(path)
    machine.run(frames=1500)
    return machine.memory[0xA000:0xA004]
