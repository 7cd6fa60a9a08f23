"""The Master 128's hardware. Expected values follow the Advanced Master Reference Manual."""

import pytest

import kit

ROMSEL, ACCCON = 0xFE30, 0xFE34
D, E, X, Y, IFJ, TST, IRR = 0x01, 0x02, 0x04, 0x08, 0x20, 0x40, 0x80


@pytest.fixture
def master(boot):
    def master(source=".idle JMP idle"):
        prelude = """
        CPU 1 : ROMSEL = &FE30 : ACCCON = &FE34
        MACRO set register, value : LDA #value : STA register : ENDMACRO
        """
        return boot(prelude + source, machine="master")

    return master


@pytest.mark.parametrize("opcode", [0x07, 0x0F, 0x87, 0xFF, 0xCB, 0xDB, 0x03])
def test_the_65c02s_extensions_are_one_cycle_nops(master, opcode):
    machine = master(f"EQUB {opcode}, 0, 0 : NOP")
    machine.cpu.pc = 0x2000
    assert (len(machine.step()), machine.cpu.pc) == (1, 0x2001)


def test_the_trap_opcode_is_a_nop_in_any_ram(master):
    machine = master()
    machine.memory[ROMSEL], machine.memory[ACCCON] = 4, Y
    for address in 0x2000, 0x8000, 0xC000:
        machine.memory[address:], machine.cpu.pc = b"\x02\x00", address
        assert (len(machine.step()), machine.cpu.pc) == (2, address + 2)


def test_a_call_into_an_empty_slot_is_named_with_its_line(master):
    with pytest.raises(kit.RunError, match=r"\$8003, inside a paged ROM") as error:
        master("JSR &8003").run(frames=1)
    assert error.value.source.line == 4


def test_slots_4_to_7_are_ram_and_the_private_ram_covers_4_kib(master):
    machine = master("""
    LDX #15 : .fill STX ROMSEL : STX &8000 : STX &BFFF : DEX : BPL fill
    set ROMSEL, &85 : STA &8000 : STA &9000
    .done NOP
    """)
    machine.run(until="done")
    assert [machine.memory[at] for at in (ROMSEL, 0x8000, 0x9000)] == [0x85] * 3
    for slot in range(4, 8):
        machine.memory[ROMSEL] = slot
        assert (machine.memory[0x8000], machine.memory[0xBFFF]) == (slot, slot)
    machine.memory[ROMSEL] = 8
    assert machine.memory[0xBFFF] != 8
    with pytest.raises(kit.UsageError, match="ROM"):
        machine.memory[0x8000] = 0
    assert machine.not_emulated == []


def test_x_covers_20_kib_and_y_covers_8(master):
    machine = master()
    machine.memory[ACCCON] = 0
    before = machine.memory[0:0xFC00]
    machine.memory[ACCCON] = X | Y
    machine.memory[0x2FFF:0x8000] = b"\x55" * 0x5001
    machine.memory[0xC000:0xE000] = b"\x66" * 0x2000
    saved = machine.snapshot()
    machine.memory[ACCCON] = 0
    assert machine.memory[0:0xFC00] == before[:0x2FFF] + b"\x55" + before[0x3000:]
    machine.restore(saved)
    assert machine.memory[0x7FFF] + machine.memory[0xDFFF] == 0x55 + 0x66


@pytest.mark.parametrize(
    ("control", "place", "is_shadow"),
    [(E, 0x2000, 0), (E, 0xD000, 1), (E, 0xF000, 0), (X, 0xD000, 0), (E | Y, 0xD000, 0)],
)
def test_e_is_for_code_in_the_vdu_drivers_rom(master, control, place, is_shadow):
    machine = master()
    machine.memory[ACCCON] = X | Y
    machine.memory[0x3000] = 1
    load = b"\xad\x00\x30"
    machine.memory[0xD000:] = load
    machine.model.memory[place : place + 3] = list(load)
    machine.memory[ACCCON], machine.cpu.pc = control, place
    machine.step()
    assert machine.cpu.a == is_shadow


def test_d_chooses_the_screen_and_tears_a_line(master):
    machine = master("""
    LDA #22 : JSR OSWRCH : LDA #0 : JSR OSWRCH : SEI
    .idle JMP idle
    .flip LDA ACCCON : EOR #1 : STA ACCCON : BRA flip
    """)
    machine.run(until="idle")
    machine.memory[ACCCON] = X
    machine.memory[0x3000:0x8000] = b"\xff" * 0x5000
    for control, brightness in (X, 0), (D, 255):
        machine.memory[ACCCON] = control
        machine.run(frames=2)
        assert machine.display[100, 100, 0] == brightness
    machine.cpu.pc = machine.program.symbols["flip"]
    assert [hazard.kind for hazard in machine.run(frames=3).hazards] == ["mid-line-write"]


def test_d_tears_nothing_if_both_screens_have_the_same_pixels(master):
    machine = master("""
    LDA #22 : JSR OSWRCH : LDA #0 : JSR OSWRCH : SEI
    .flip LDA ACCCON : EOR #1 : STA ACCCON : BRA flip
    """)
    machine.run(until="flip")
    machine.memory[ACCCON] = X
    machine.memory[0x3000:0x8000] = (b"\xff" * 8 + b"\x55" * 8) * 0x500
    for entry in range(16):
        machine.memory[0xFE21] = entry << 4  # white
    assert machine.run(frames=3).hazards == []


def test_irr_interrupts_and_the_entry_takes_27_cycles(master):
    machine = master("""
    SEI : set &FE4E, &7F : set &204, LO(irq) : set &205, HI(irq) : CLI
    LDA #&80 : TSB ACCCON : .idle JMP idle
    .irq LDA #&80 : TRB ACCCON : LDA &FC : RTI
    """)
    trace = machine.run(frames=1)
    # The request is too late for TSB's own poll, so the JMP runs first. JMP (IRQ1V) takes 6.
    assert (trace.routine("irq").count, trace.routine("irq").latency.max) == (1, 3 + 27)
    assert trace.hazards == []


@pytest.mark.parametrize(
    ("address", "control", "stretched"),
    [
        *((at, 0, True) for at in (0xFC00, 0xFDFF, 0xFE00, 0xFE18, 0xFE28, 0xFE4B, 0xFE80)),
        *((at, 0, False) for at in (0xFE20, 0xFE24, 0xFE2C, 0xFE34, 0xFEC0, 0xFEE0)),
        (0xFC00, IFJ, False),
        (0xFE00, IFJ, True),
        (0xFE4B, TST, False),
    ],
)
def test_which_accesses_are_slow(master, address, control, stretched):
    """Tom Seddon measured the ranges, and beebjit records them."""
    machine = master(f"SEI : set ACCCON, {control} : STA &FE6A : .a LDA {address} : .b NOP")
    machine.run(until="a")
    assert machine.run(until="b").clocks == (4 + 2 if stretched else 4)


@pytest.mark.parametrize(
    ("code", "feature"),
    [
        ("LDA &FE28", "1770"),
        ("STA &FE24", "1770"),
        ("LDA &FE18", "analogue"),
    ],
)
def test_what_is_missing_is_named(master, code, feature):
    machine = master(code + " : RTS")
    machine.run(frames=1)
    (missing,) = machine.not_emulated
    assert feature in missing.feature


def test_code_in_sideways_ram_is_the_programs(master):
    machine = master("""
    .start set ROMSEL, 4
    LDX #3 : .copy LDA image, X : STA far, X : DEX : BPL copy
    .again JSR far : BRA again
    .image SKIP 4 : .end
    ORG &8000 : .far INC &70 : NOP : RTS
    CLEAR image, end : COPYBLOCK far, far + 4, image
    SAVE "CODE", start, end
    """)
    machine.memory[0x70] = 0
    far = machine.run(frames=1).routine("far")
    assert (far.cycles.min, far.cycles.max) == (5 + 2 + 6, 5 + 2 + 6)
