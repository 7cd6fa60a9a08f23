"""A CPU that goes into empty memory stops the run, at the line that sent it there."""

import pytest

import kit

MACHINES = ["bbc", "master", "electron", "atari", "x16", "6502", "65c02"]
CLEAR = "LDA #0 : TAX : .clear STA &3000,X : INX : BNE clear"
CLEAR_GB = "ld hl, $C000\nxor a\n.clear ld [hl+], a\nbit 5, h\njr z, .clear"


def line_of_crash(go, words="crashed"):
    with pytest.raises(kit.RunError, match=words) as raised:
        go()
    return raised.value.source.text.strip()


@pytest.mark.parametrize("name", MACHINES)
@pytest.mark.parametrize(("before", "content"), [("NOP", "nothing had written"), (CLEAR, "empty")])
def test_a_6502_that_jumps_into_empty_ram(boot, name, before, content):
    machine = boot(f"\n{before}\nJMP &3000", machine=name)
    assert line_of_crash(lambda: machine.run(frames=3), content) == "JMP &3000"
    assert (machine.frame, machine.cpu.pc) == (machine.last_trace.frames, 0x3000)


@pytest.mark.parametrize("padding", ["0x00", "0xFF"])
@pytest.mark.parametrize(
    "jump",
    ["jp $0080", "jp $2000", "call $5000", "jp $8800", "jp $C100", "jp $E100", "jp $FF90"],
)
def test_a_game_boy_that_jumps_into_empty_memory(boot_gb, jump, padding):
    machine = boot_gb(f"nop\n{jump}", rgblink=f"-p {padding}")
    assert line_of_crash(lambda: machine.run(frames=3)) == jump
    assert machine.clock < 100


def test_a_game_boy_that_jumps_into_ram_that_it_has_cleared(boot_gb):
    machine = boot_gb(f"Start:\n{CLEAR_GB}\nld hl, $C800\njp hl")
    assert line_of_crash(lambda: machine.run(frames=10)) == "jp hl"


def test_an_image_names_the_instruction_that_jumped(boot_gb, command):
    boot_gb("nop\njp $2000")
    command("build", "main.asm", "--machine", "gb")
    with pytest.raises(kit.RunError, match=r"went on to \$2000.*at \$0151: (?i:jp) \$2000"):
        kit.boot("main.gb").run(frames=1)


def test_running_off_the_end_of_a_section(boot_gb):
    assert line_of_crash(lambda: boot_gb("nop\ninc a").run(frames=1), "nothing was") == "inc a"


def test_an_interrupt_that_has_no_handler(boot_gb):
    machine = boot_gb("Start: ld a, 1\nldh [$FFFF], a\nei\n.idle jr .idle")
    assert line_of_crash(lambda: machine.run(frames=3), r"\$0040.*an interrupt") == ".idle jr .idle"


def test_nops_that_are_meant_are_no_crash(boot_gb, command):
    machine = boot_gb("""
        Start: ld a, 1
            ldh [$FFFF], a
            ei
            ds 1000, 0
            jp Start
        SECTION "last vector", ROM0[$60]
            reti
    """)
    command("build", "main.asm", "--machine", "gb")
    assert [each.run(frames=3).frames for each in (machine, kit.boot("main.gb"))] == [3, 3]


@pytest.mark.parametrize("target", ["&3000", "&E000", "table"])
@pytest.mark.parametrize("way", ["pieces", "steps", "debugger"])
def test_the_line_is_named_however_the_machine_is_driven(boot, target, way):
    machine = boot(f"\nNOP\nJMP {target}\n.table EQUB &EA, &E8, &E8, &E8, 2, 2")
    debugger = kit.Debugger(machine)
    move = {
        "pieces": lambda: machine.run(clocks=1),
        "steps": machine.step,
        "debugger": debugger.run,
    }

    def go():
        for _ in range(20):
            move[way]()

    assert line_of_crash(go, "error") == f"JMP {target}"


def test_an_interrupt_that_comes_and_goes_is_not_to_blame(boot):
    machine = boot("""
        SEI : LDA #LO(irq) : STA &204 : LDA #HI(irq) : STA &205 : LDA #&7D : STA &FE4E : CLI
        JMP table
        .irq LDA #2 : STA &FE4D : INC table + 1 : LDA &FC : RTI
        .table EQUB &A9, 0, &F0, &FC, 2, 2  \\ it waits for the interrupt, and then jams
    """)
    assert line_of_crash(lambda: machine.run(frames=3), "JAM") == "JMP table"


def test_a_return_to_nowhere(boot):
    machine = boot("\nLDA #&2F : PHA : LDA #&FF : PHA\nRTS")
    assert line_of_crash(lambda: machine.run(frames=1)) == "RTS"


def test_the_debugger_shows_a_crash_and_steps_back_from_it(boot_gb):
    debugger = kit.Debugger(boot_gb("nop\njp $2000"))
    assert line_of_crash(debugger.run) == "jp $2000"
    assert debugger.screen.shape == (144, 160, 3)
    debugger.back()
    assert debugger.source.text == "jp $2000"


def test_a_crash_in_code_that_was_wiped_says_so(boot):
    wipe = "\nLDA #0 : LDX #9 : .wipe STA target,X : DEX : BPL wipe : JMP target"
    machine = boot(f"{wipe}\n.target FOR i, 1, 10 : INX : NEXT", machine="6502")
    with pytest.raises(kit.RunError, match=r"the code of main\.asm:3 has been overwritten"):
        machine.run(frames=1)
