"""The cache of machine code, and the code's keeping inside its arrays. These need new processes."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def python(code, folder=ROOT, **environment):
    line = [sys.executable, "-c", textwrap.dedent(code)]
    result = subprocess.run(
        line, cwd=folder, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
    return result


@pytest.fixture
def toy(tmp_path):
    """A copy of the compiler with two tiny machines, which share a function and differ in a pin."""
    for (
        name
    ) in "asm/__init__ asm/isa/__init__ asm/isa/flow emu/__init__ emu/cache emu/compiler".split():
        copy = tmp_path / f"{name}.py"
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes((ROOT / f"{name}.py").read_bytes())
    (tmp_path / "emu/shared.py").write_text(
        "from emu.compiler import cold, pin\n"
        "@pin\ndef bus(n): return 0\n"
        "@cold\ndef cpu(n): return bus(n) + 100\n"
    )
    for number in 1, 2:
        (tmp_path / f"emu/machine{number}.py").write_text(
            "from emu.compiler import entry_point\nfrom emu.shared import bus, cpu\n"
            f"@entry_point('toy {number}', {{bus: lambda n: n * {number}}})\n"
            "def run(n): return cpu(n)\n"
        )

    def run(*numbers):
        calls = (f"import emu.machine{n}; print(emu.machine{n}.run(7))" for n in numbers)
        result = python("\n".join(calls), tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache"))
        return list(map(int, result.stdout.split())), result.stderr

    return run


def test_machines_cached_by_different_processes_keep_their_own_code(toy):
    assert toy(1) == ([107], "Compiling toy 1 to machine code. This happens once.\n")
    toy(2)
    assert toy(1, 2) == ([107, 114], "")


def test_editing_a_callee_recompiles_and_removes_the_old_code(toy, tmp_path):
    toy(1)
    shared = tmp_path / "emu/shared.py"
    shared.write_text(shared.read_text().replace("100", "2000"))
    assert toy(1)[0] == [2007]
    assert len(list(tmp_path.glob("cache/*/*.nbc"))) == 1


@pytest.mark.parametrize("damaged", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_rebuilt(toy, tmp_path, damaged):
    toy(1)
    (path,) = tmp_path.glob(f"cache/*/{damaged}")
    path.write_bytes(path.read_bytes()[:40])
    assert toy(1)[0] == [107]
    assert toy(1) == ([107], "")


def test_wild_programs_stay_in_bounds_and_logging_changes_nothing():
    result = python(
        """
        import random
        import kit
        from asm.isa.mos6502 import NMOS
        from emu.state import NEVER
        from emu.system import Logging

        generator = random.Random(1)
        opcodes = [code for code, opcode in NMOS.by_code.items() if opcode.mnemonic != "JAM"]
        chips = [0x00, 0x01] * 8 + [0x20, 0x21] * 2 + list(range(0x40, 0x50)) + [0x64, 0x65, 0x6E]
        for trial in range(60):
            machine = kit.Machine("bbc")
            machine.memory[0:0x8000] = bytes(generator.choices(opcodes, k=0x8000))
            if trial % 2:  # stores to the chips, and a handler that lets the program go on
                stores = [(0xA9, generator.randrange(generator.choice([4, 16, 256])), 0x8D,
                           generator.choice(chips), 0xFE) for _ in range(300)]
                machine.memory[0x2000:] = [*sum(stores, ()), 0x4C, 0, 0x20]
                machine.memory[0x204:] = 6, 2, 0xA9, 0x7F, 0x8D, 0x4E, 0xFE, 0x8D, 0x6E, 0xFE, 0x40
            machine.cpu.pc = 0x2000
            machine.hold("A")
            start, end = machine.snapshot(), machine.clock + 100_000
            try:
                machine.run(clocks=100_000, handlers=True)
            except kit.RunError:
                continue
            results = set()
            for logging, stride in (Logging.OFF, 10**6), (Logging.BUS, 997):
                machine.restore(start)
                while machine.clock < end:
                    machine.model.advance(min(end, machine.clock + stride), NEVER, logging)
                picture = machine.model.screen().tobytes()
                results.add((repr(machine), machine.clock, machine.memory[:], picture))
            assert len(results) == 1, trial
            print(trial)

        try:
            machine.model.state.cpu.pc = 1 << 20
            machine.step()
        except IndexError:
            print("checked")
        """,
        NUMBA_BOUNDSCHECK="1",
    )
    *finished, last = result.stdout.split()
    assert len(finished) >= 30
    assert last == "checked"


def test_wild_cartridges_stay_in_bounds_and_logging_changes_nothing(tmp_path):
    result = python(
        f"""
        import random
        from pathlib import Path
        import kit
        from asm.formats import gb
        from emu.state import NEVER
        from emu.system import Logging

        generator = random.Random(1)
        ports = [*range(0xFF00, 0xFF4C), *list(range(0xFF40, 0xFF4C)) * 8, 0xFFFF]
        path = Path({str(tmp_path / "wild.gb")!r})
        for trial in range(40):
            code = []
            for _ in range(400):  # ld a, value; ld [address], a; ld a, [address]; and a pause
                anywhere = generator.random() < 0.3
                address = generator.randrange(0xFF80) if anywhere else generator.choice(ports)
                value = generator.randrange(256) | (0x80 if address == 0xFF40 and trial % 4 else 0)
                if address != 0xFF46 or trial % 8 == 0:
                    place = address.to_bytes(2, "little")
                    code += [0x3E, value, 0xEA, *place, 0xFA, *place, *[0] * generator.randrange(9)]
            bank = bytearray(bytes(0x150) + bytes([*code, 0xC3, 0x50, 0x01])).ljust(0x4000, b"\\0")
            bank[0x100:0x103], bank[0x147] = b"\\xc3\\x50\\x01", [3, 6, 0x10, 0x1B][trial % 4]
            path.write_bytes(gb.write(bytes(bank) * 4, 0x2000))
            machine = kit.boot(path)
            machine.memory[0x8000:] = generator.randbytes(0x2000)
            machine.memory[0xFE00:] = generator.randbytes(160)
            start, results = machine.snapshot(), set()
            for logging, stride in (Logging.OFF, 10**6), (Logging.BUS, 997):
                machine.restore(start)
                while machine.clock < 300_000:
                    machine.model.advance(min(300_000, machine.clock + stride), NEVER, logging)
                picture = machine.screen.tobytes()
                results.add((repr(machine), machine.clock, machine.memory[0x8000:], picture))
            assert len(results) == 1, trial
        print("checked")
        """,
        NUMBA_BOUNDSCHECK="1",
    )
    assert result.stdout == "checked\n"


def test_wild_settings_of_vera_stay_in_bounds():
    result = python(
        """
        import random
        import kit

        generator = random.Random(1)
        machine = kit.Machine("x16")
        for trial in range(30):
            machine.vram[:] = memoryview(generator.randbytes(0x20000))
            ports = [*range(0x20), *range(0x20, 0x40), *range(0x29, 0x3B), 0x40, 0xFF]
            code = [0x78]
            for _ in range(300):
                port, value = generator.choice(ports), generator.randrange(256)
                value &= generator.choice([3, 3, 3, 0xFF]) if port == 0x25 else 0xFF
                code += [0xA9, value, 0x8D, port, 0x9F, 0xAE, port, 0x9F, 0x85, 0, 0x8D, 0xFF, 0xBF]
            machine.memory[0x2000:], machine.cpu.pc = [*code, 0x4C, 0, 0x20], 0x2000
            machine.run(frames=1)
        print("checked")
        """,
        NUMBA_BOUNDSCHECK="1",
    )
    assert result.stdout == "checked\n"


def test_wild_display_lists_stay_in_bounds_and_logging_changes_nothing():
    result = python(
        """
        import random
        import kit
        from emu.state import NEVER
        from emu.system import Logging

        generator = random.Random(1)
        ports = [*range(0xD000, 0xD020), *range(0xD200, 0xD210), *range(0xD400, 0xD40E), 0x3000]
        for trial in range(40):
            machine = kit.Machine("atari")
            machine.memory[0x100:] = generator.randbytes(0xBF00)
            code = [0x78, 0xA9, 0, 0x8D, 0x0E, 0xD4]
            for _ in range(300):  # a store, and a read that goes into a running sum
                written, read = (generator.choice(ports).to_bytes(2, "little") for _ in range(2))
                code += [0xA2, generator.randrange(256), 0x8E, *written, 0x6D, *read]
            machine.memory[0x2000:], machine.cpu.pc = [*code, 0x4C, 6, 0x20], 0x2000
            start, end, results = machine.snapshot(), machine.clock + 100_000, set()
            for logging, stride in (Logging.OFF, 10**6), (Logging.BUS, 997):
                machine.restore(start)
                while machine.clock < end:
                    machine.model.advance(min(end, machine.clock + stride), NEVER, logging)
                results.add(machine.model.save())
            assert len(results) == 1, trial
        print("checked")
        """,
        NUMBA_BOUNDSCHECK="1",
    )
    assert result.stdout == "checked\n"
