"""Programs that try to be called safe. Where a flag provokes the worst, it must really tear."""

import pytest

import kit
from kit.project import samples

HORIZON = (samples.FOLDER / "rare-tear/horizon.asm").read_text()
FLAG = 0x80


def rarely(code, name="skip"):
    return f"LDA &80 : BEQ {name} : {code} : .{name}\n"


@pytest.fixture
def horizon(save):
    """The sample without its fault, and with code added after some of its labels."""

    def horizon(sooner=0, **added):
        source = HORIZON.replace(".start\n", ".start\nLDA #0 : STA &80\n")
        for label, code in added.items():
            source = source.replace(f"\n.{label}\n", f"\n.{label}\n{code}\n")
        machine = kit.boot(save("main.6502", source), defines={"MASK": 0, "T1": 10432 - sooner})
        machine.run(until="main_loop")
        machine.run(frames=4)
        return machine

    return horizon


def verdict_of(machine, label, frames=10):
    trace = machine.run(frames=frames)
    assert not trace.hazards
    return trace.slack(label).verdict


def tears(machine, flag=FLAG, frames=60):
    machine.memory[flag] = 1
    return any(each.kind == "mid-line-write" for each in machine.run(frames=frames).hazards)


def nops(count):
    return f"FOR n, 1, {count} : NOP : NEXT"


@pytest.mark.parametrize(
    ("added", "culprit"),
    [
        ({"horizon": rarely(nops(14))}, "NOP"),
        ({"vsync": rarely(nops(14))}, "NOP"),  # so the timer is started late
        ({"ponder": rarely(f"SEI : {nops(30)} : CLI")}, "SEI"),
        ({"ponder": rarely(f"PHP : SEI : PHP : SEI : PLP : {nops(30)} : PLP")}, "SEI"),
        (
            {
                "start": f"JSR mask : JMP go : .mask SEI : {nops(30)} : CLI : .none RTS : .go",
                "ponder": rarely("LDA #LO(mask) : STA call + 1 : LDA #HI(mask) : STA call + 2")
                + ".call JSR none",
            },
            "SEI",
        ),
    ],
)
def test_what_the_run_did_not_meet_can_make_it_late(horizon, added, culprit):
    machine = horizon(**added)
    verdict = verdict_of(machine, "horizon")
    assert verdict.kind == "late"
    assert culprit in verdict.source.text
    assert tears(machine)


def test_a_rare_path_that_fits_is_safe(horizon):
    machine = horizon(sooner=3, horizon=rarely("NOP"))  # by the six clocks that its test takes
    assert verdict_of(machine, "horizon").kind == "safe"
    assert not tears(machine, frames=300)


def test_what_a_safe_handler_has_to_spare_can_be_added(horizon):
    spare = verdict_of(horizon(), "horizon").clocks
    assert spare >= 2
    assert not tears(horizon(horizon=nops(spare // 2)), frames=500)


def test_a_timer_that_keeps_no_step_with_the_beam(horizon):
    machine = horizon(
        main_loop="BIT &81 : BMI running : DEC &81 : LDA #&40 : STA &FE6B\n"
        "LDA #&C0 : STA USER_IER : LDA #&17 : STA &FE64 : LDA #&50 : STA &FE65 : .running",
        start="LDA #0 : STA &81",
        irq=f"BIT &FE6D : BVC ours : .music LDA &FE64 : {nops(40)} : LDA SAVED_A : RTI : .ours",
    )
    verdict = verdict_of(machine, "horizon")
    assert (verdict.kind, "User VIA T1" in verdict.reason) == ("late", True)
    assert tears(machine, frames=1000)


@pytest.mark.parametrize(
    ("added", "reason"),
    [
        ({"horizon": rarely("STA ULA_PALETTE")}, "never made this write"),
        ({"horizon": rarely(".poll LDA &FE60 : BEQ poll")}, "no bound"),
        ({"horizon": rarely("JSR OSWRCH")}, "operating system"),
        ({"think": rarely("JSR OSWRCH")}, "may mask interrupts"),
        ({"think": rarely("JMP (&20E)")}, "lead to the operating system"),
        ({"think": rarely("JSR &900")}, "code that has no source"),
        (
            {
                "start": "LDA IRQ1V : STA &84 : LDA IRQ1V + 1 : STA &85",
                "horizon": rarely("JMP (&84)"),
            },
            "leaves out a write or a read",
        ),
        (
            {"horizon": f"JSR clear : LDA SAVED_A : RTI : .clear {rarely('RTS')} LDA T1_LOW : RTS"},
            "leaves out a write or a read",
        ),
        ({"main_loop": rarely("RTS")}, "may end the program"),
        ({"think": rarely("LDA #&46 : STA horizon + 6")}, "its address may vary"),
        ({"think": rarely("SEI : .poll LDA &FE60 : BEQ poll : CLI")}, "no bound"),
        ({"think": rarely("JSR mask : CLI : JMP skip : .mask SEI : RTS")}, "still masked"),
        ({"think": rarely(f"JMP (&90) : .far SEI : {nops(30)} : CLI")}, "if a jump leads there"),
        ({"think": rarely("PHP : LDA #4 : PHA : PLP : PLP")}, "may mask interrupts"),
        ({"think": rarely("BRK")}, "may mask interrupts"),
        ({"think": rarely("LDA #&40 : STA IER")}, "hold an interrupt back"),
        ({"think": rarely("LDA #&40 : STA IER + 16")}, "hold an interrupt back"),  # a mirror
        ({"think": rarely("LDA &FE44")}, "clear a request"),
        ({"think": rarely("LDX #4 : LDA &FE40, X")}, "clear a request"),
        ({"think": rarely("STA &83 : STA (&82), Y")}, "not known where this writes"),
        ({"think": "LDA #8 : STA &FE00 : LDA &80 : STA &FE01"}, "timing of the display"),
        ({"think": rarely("STA IRQ1V")}, "install a handler"),
        ({"vsync": "LDA &80 : STA T1_LOW"}, "give a timer a count"),
        ({"think": rarely("STA &FE08")}, "whose effect on timing is not known"),
        ({"think": rarely("TSX : STA &101, X")}, "that were pushed"),
        (
            {"counted": "LDA &80 : EOR #14 : STA &FE00 : LDA #33 : STA &FE01"},
            "timing of the display",
        ),
        ({"think": "LDA #&81 : STA IER"}, "'keyboard' is enabled"),
    ],
)
def test_what_cannot_be_known_is_not_safe(horizon, added, reason):
    verdict = verdict_of(horizon(**added), "horizon", frames=4)
    assert not verdict.is_safe
    assert any(reason in each.text for each in verdict.doubts)


def test_a_main_program_that_jumps_through_its_own_table_is_safe(horizon):
    jump = "LDA table, X : STA &84 : LDA table + 1, X : STA &85 : JMP (&84) : .table EQUW state"
    assert verdict_of(horizon(think=f"LDX #0 : {jump}\n.state"), "horizon").kind == "safe"


def test_a_scroll_by_any_amount_is_safe(horizon):
    machine = horizon(counted="LDA #13 : STA &FE00 : LDA &80 : STA &FE01")
    assert verdict_of(machine, "horizon", frames=4).is_safe


def test_a_path_that_is_too_short(horizon):
    machine = horizon(horizon=f"LDA &80 : BNE quick : {nops(30)} : .quick", sooner=32)
    assert "sooner" in verdict_of(machine, "horizon", frames=4).reason
    assert tears(machine)


def test_a_mask_can_be_accepted(horizon):
    code = f"LDA &80 : BEQ skip\nSEI ; @intended late-interrupt\n{nops(30)} : CLI : .skip"
    verdict = verdict_of(horizon(think=code), "horizon")
    assert verdict.kind == "safe"
    assert any(each.source and "SEI" in each.source.text for each in verdict.assumed)


def test_the_main_program_has_no_verdict(horizon):
    assert horizon().run(frames=4).slack("think").verdict is None


@pytest.fixture
def dli(save):
    def dli(old, new):
        for name, data in samples.contents_of(samples.FOLDER / "atari-dli").items():
            save(name, data.replace(old.encode(), new.encode()) if name == "dli.asm" else data)
        machine = kit.boot(".")
        machine.memory[0xF0] = 0
        machine.run(until="idle")
        machine.run(frames=3)
        return machine

    return dli


@pytest.mark.parametrize(
    ("old", "new"),
    [
        # The wait for the blank hides this path from the slack at the label.
        ("        sta COLBK", " ldy $F0\n beq go\n :14 nop\ngo sta COLBK\n ldy #0"),
        ("\nidle", "\nidle ldy $F0\n beq idle\n sta WSYNC\n ldy #0\n jmp idle\nold_idle"),
    ],
)
def test_an_atari_waits_for_the_line(dli, old, new):
    machine = dli(old, new)
    trace = machine.run(frames=4)
    assert trace.slack("dli").verdict.kind == "late"
    picture = machine.screen
    machine.memory[0xF0] = 1
    machine.run(frames=3)
    assert (machine.screen != picture).any()


GAME_BOY = """
    xor a
    ldh [$FF80], a
    ld a, 100
    ldh [$FF45], a
    ld a, $40
    ldh [$FF41], a
    ld a, 3
    ldh [$FFFF], a
    ei
Idle:
    halt
    {idle}
    jr Idle
VBlank:
    push af
    ld a, $FC
    ldh [$FF47], a
    {vblank}
    pop af
    reti
Stat:
    push af
.wait
    ldh a, [$FF41]
    and 3
    jr nz, .wait
    {stat}
    ld a, $FF
    ldh [$FF47], a
    pop af
    reti
Rarely:
    ldh a, [$FF80]
    and a
    ret z
.again
    ld a, {turns}
.turn
    ds {nops}, 0
    dec a
    jr nz, .turn
    ret
SECTION "VBlank", ROM0[$40]
    jp VBlank
SECTION "Stat", ROM0[$48]
    jp Stat
"""


@pytest.mark.parametrize(
    ("parts", "kind"),
    [
        ({}, "safe"),
        ({"vblank": "call Rarely", "turns": 200}, "safe"),  # it is over long before line 100
        ({"vblank": "call Rarely", "turns": 250, "nops": 48}, "late"),
        ({"stat": "call Rarely", "turns": 18}, "late"),
        ({"idle": "di\ncall Rarely\nei", "turns": 250, "nops": 48}, "late"),
    ],
)
def test_a_game_boy_that_polls_for_the_blank(boot_gb, parts, kind):
    usual = {"idle": "", "vblank": "", "stat": "", "turns": 1, "nops": 1}
    machine = boot_gb(GAME_BOY.format_map(usual | parts))
    machine.run(frames=5)
    verdict = verdict_of(machine, "Stat", frames=6)
    assert verdict.kind == kind, str(verdict)
    picture = machine.screen
    machine.memory[0xFF80] = 1
    changes = [(machine.run(frames=1), (machine.screen != picture).any())[1] for _ in range(6)]
    assert any(changes) == (kind == "late")


def changes_picture(machine, flag, frames=12):
    def pictures(count):
        return {(machine.run(frames=1), machine.screen.tobytes())[1] for _ in range(count)}

    usual = pictures(2)  # both fields
    machine.memory[flag] = 1
    return bool(pictures(frames) - usual)


def assert_doubted(machine, label, flag, reason):
    """With no reason, the program is sound and has to be called so."""
    verdict = verdict_of(machine, label, frames=4)
    assert verdict.is_safe == (not reason), str(verdict)
    assert not reason or reason in str(verdict)
    assert changes_picture(machine, flag) == bool(reason)


@pytest.mark.parametrize(
    ("place", "code", "reason"),
    [
        ("idle", "ld hl, $FFFF\nres 1, [hl]", "hold an interrupt back"),
        ("vblank", "halt\nds 200, 0", "never waited here"),
        ("vblank", "pop af\nret", "still masked"),
        ("idle", "di\nld b, 0\n.turn\nds 60, 0\nei\ndi\ndec b\njr nz, .turn\nei", "may mask"),
    ],
    ids=["pointer", "halt", "ret", "ei-di"],
)
def test_a_game_boy_that_holds_its_interrupt_back(boot_gb, place, code, reason):
    parts = {"idle": "call Rarely\nei", "vblank": "", "stat": "", "turns": 250, "nops": 48}
    parts[place] = f"ldh a, [$FF80]\nand a\njp z, .skip\n{code}\n.skip"
    machine = boot_gb(GAME_BOY.format_map(parts))
    machine.run(frames=5)
    assert_doubted(machine, "Stat", 0xFF80, reason)


def test_a_poll_that_the_run_passed_at_once_is_not_charged_a_wait(boot_gb):
    source = GAME_BOY.format(idle="", vblank="", stat="", turns=1, nops=1)
    machine = boot_gb(source.replace("\n.wait", "\nds 60, 0\n.wait"))
    machine.run(frames=5)
    assert verdict_of(machine, "Stat", frames=4).is_safe


def test_a_game_boy_that_starts_its_dma_in_a_handler(boot_gb):
    copy = """Copy:
        ld hl, Transfer\nld bc, $0881
        .copy\nld a, [hl+]\nldh [c], a\ninc c\ndec b\njr nz, .copy"""
    transfer = "Transfer: ldh [$FF46], a\nld a, 40\n.turn\ndec a\njr nz, .turn\nret\nRarely:"
    source = GAME_BOY.format(idle="", vblank="xor a\ncall $FF81", stat="", turns=1, nops=1)
    machine = boot_gb(copy + source.replace("Rarely:", transfer))
    machine.run(frames=5)
    verdict = verdict_of(machine, "Stat", frames=4)
    assert verdict.is_safe
    assert any(each.cycles == 110 for each in verdict.delays)


def test_a_game_boy_whose_main_program_starts_a_dma(boot_gb):
    rare = "ldh a, [$FF80]\nand a\njr z, Idle\nldh [$FF46], a"
    machine = boot_gb(GAME_BOY.format(idle=rare, vblank="", stat="", turns=1, nops=1))
    machine.run(frames=5)
    assert "cannot fetch its handler" in verdict_of(machine, "Stat", frames=4).reason


def test_a_game_boy_that_moves_objects_has_less_of_its_blank(boot_gb):
    def spare(vblank):
        machine = boot_gb(GAME_BOY.format(idle="", vblank=vblank, stat="", turns=1, nops=1))
        machine.run(frames=5)
        return verdict_of(machine, "Stat", frames=4).clocks

    # Ten objects hold a line's drawing up by as much as 11 clocks each.
    still, moving = (spare(f"ldh a, [$FF80]\nld [{at}], a") for at in ("$C000", "$FE00"))
    assert 0 < moving <= still - 90


MASKED = "SEI : .wait DEX : BNE wait : CLI"
X16 = """
    SEI : STZ &70 : LDA #LO(irq) : STA &314 : LDA #HI(irq) : STA &315
    LDA #100 : STA &9F28 : LDA #3 : STA &9F26 : STA &9F27 : CLI
.idle
    LDA &70 : BEQ idle : {rare} : BRA idle
.irq
    LDA &9F27 : AND #2 : BEQ vsync
.split
    STZ &9F35 : BRA leave
.vsync
    {vsync} : LDA #&D8 : STA &9F35 : LDA #1
.leave
    STA &9F27 : PLY : PLX : PLA : RTI
"""


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ({}, None),
        ({"rare": "LDY #6 : LDA #1 : STA &9F20, Y"}, "hold an interrupt back"),
        ({"rare": "LDA #4 : PHA : LDX #0 : PLP : .wait DEX : BNE wait : CLI"}, "may mask"),
        ({"vsync": "LDA &70 : CLC : ADC #100 : STA &9F28"}, "by a value that the run did not have"),
        (
            {"rare": f"LDA #HI(far) : PHA : LDA #LO(far) : PHA : CLC : RTS : .far NOP : {MASKED}"},
            "was pushed",
        ),
        ({"rare": "LDA #&78 : STA mask : .mask NOP : .wait DEX : BNE wait : CLI"}, "changes this"),
    ],
)
def test_an_x16_that_splits_its_layer(boot_x16, parts, reason):
    machine = boot_x16(X16.format_map({"rare": "NOP", "vsync": "NOP"} | parts))
    machine.run(frames=4)
    assert_doubted(machine, "split", 0x70, reason)


def test_a_branch_that_leaves_out_the_next_line(boot_x16):
    vsync = "LDA #90 : STA &9F28 : LDA &70 : BNE kept : LDA #100 : STA &9F28 : .kept NOP"
    machine = boot_x16(X16.format(rare="NOP", vsync=vsync))
    machine.run(frames=4)
    assert_doubted(machine, "split", 0x70, "leaves out a write")


def test_an_atari_that_changes_the_systems_copy_of_a_register(dli):
    rare = "\nidle lda $F0\n beq idle\n lda #$23\n sta $22F\n jmp idle\nold_idle"
    assert_doubted(dli("\nidle", rare), "dli", 0xF0, "copies this")


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("mva #$70 $BE67\n sta $9E67", "display list"),
        ("mva #1 $42", "hold an interrupt back"),
        ("mva #0 band", "keep its place"),
        ("sei", "leave out some of its work"),
        ("lda 20\n sta $D200\n sta $D01E", None),  # a pitch, and HITCLR
    ],
)
def test_what_an_ataris_main_program_stores(dli, code, reason):
    rare = f"\nidle lda $F0\n beq idle\n {code}\n jmp idle\nold_idle"
    assert_doubted(dli("\nidle", rare), "dli", 0xF0, reason)


def test_a_handler_that_upsets_the_turns_of_another(dli):
    machine = dli("vbi     mva", "vbi lda $F0\n beq usual\n inc band\nusual mva")
    assert_doubted(machine, "dli", 0xF0, "keep its place")


def test_an_atari_that_waits_through_an_index(dli):
    rare = "\nidle lda $F0\n beq idle\n ldx #10\n sta $D400,x\n jmp idle\nold_idle"
    assert_doubted(dli("\nidle", rare), "dli", 0xF0, "until the line ends")
