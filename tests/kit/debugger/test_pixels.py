"""What drew a pixel: by hand for known scenes, and against the chips themselves for noise."""

import random

import pytest

from beamkit_asm.location import Location
from kit.debugger import Debugger
from kit.errors import UsageError
from tests.fuzzing import rounds

PIXELS = 20


def by_role(pixel):
    return {each.role.split(",")[0]: each for each in pixel.readings}


def remark_of(writer):
    return writer.source.text.partition(";")[2].strip()


def paused(machine, frames=3):
    debugger = Debugger(machine)
    debugger.run(frames)
    return debugger


# Lines 0 to 3 are scrolled by a tile. Object 0 is at (32, 24), and comes by DMA.
GAME_BOY = """
    ld b, 144
    call Wait
    xor a
    ldh [$FF40], a
    ld hl, $8010
    dec a
    REPT 16
    ld [hl+], a ; shape
    ENDR
    ld a, 1
    ld [$9801], a ; entry
    ld [$C002], a
    ld a, 40
    ld [$C000], a
    ld [$C001], a ; across
    ld hl, Copier
    ld c, $80
    REPT 8
    ld a, [hl+]
    ldh [c], a
    inc c
    ENDR
    ld a, $C0
    call $FF80
    ld a, $E4
    ldh [$FF47], a
    ld a, $40
    ldh [$FF48], a ; grey
    ld a, $93
    ldh [$FF40], a
Frame:
    ld a, 8
    ldh [$FF43], a ; top
    ld b, 4
    call Wait
    xor a
    ldh [$FF43], a ; bottom
    ld b, 144
    call Wait
    jr Frame
Wait:
    ldh a, [$FF44]
    cp b
    jr nz, Wait
    ret
Copier:
    db $E0, $46, $3E, 40, $3D, $20, $FD, $C9
"""


def test_a_pixel_has_the_scroll_that_its_line_had(boot_gb):
    debugger = paused(boot_gb(GAME_BOY), 5)
    for x, y, scroll, remark in (0, 2, 8, "top"), (8, 6, 0, "bottom"):
        pixel = debugger.pixel(x, y)
        found = by_role(pixel)
        assert (pixel.layer, pixel.colour) == ("background", (0, 0, 0))
        assert found["tile number"].address == 0x9801
        assert found["low plane"].address == 0x8010 + 2 * y
        assert found["scroll across"].value == scroll
        assert remark_of(found["scroll across"].writer) == remark
    assert remark_of(found["tile number"].writer) == "entry"
    assert "low plane, bit 7: $801C = $FF, written by main.asm:" in str(pixel)


def test_an_object_is_followed_through_dma(boot_gb):
    pixel = paused(boot_gb(GAME_BOY), 5).pixel(33, 25)
    assert (pixel.layer, pixel.colour) == ("object", (170, 170, 170))
    assert pixel.text == "Object 0: tile $01; colour 3 of OBP0"
    writer = by_role(pixel)["X"].writer
    assert (writer.cause, writer.copied[0]) == ("DMA", "$C001")
    assert remark_of(writer.copied[1]) == "across"


def test_a_pixel_ahead_of_the_beam_is_of_the_last_frame(boot_gb):
    debugger = paused(boot_gb(GAME_BOY), 5)
    debugger.break_on_beam(70)
    debugger.remove(debugger.run().breakpoint)
    assert [debugger.pixel(5, y).frame for y in (69, 71)] == [5, 4]
    debugger.step("frame")
    assert debugger.pixel(5, 69).frame == debugger.machine.frame - 1


def test_what_the_debugger_never_saw_is_not_guessed(boot_gb):
    machine = boot_gb(GAME_BOY)
    machine.run(5)
    machine = machine.spare()  # which knows nothing of that run
    debugger = Debugger(machine)
    pixel = debugger.pixel(8, 6)
    assert (pixel.layer, pixel.colour, pixel.readings) == (None, (0, 0, 0), ())
    assert "before the debugger's history begins" in pixel.text
    debugger.run(1)
    writer = by_role(debugger.pixel(8, 6))["tile number"].writer
    assert (writer.cause, writer.frame, writer.source) == ("nothing known", 5, None)
    machine.memory[0x9801] = 0
    debugger.run(1)
    assert by_role(debugger.pixel(8, 6))["tile number"].writer.cause == "an edit"


def test_a_past_that_can_be_played_again_is_searched_too(boot_gb):
    machine = boot_gb(GAME_BOY)
    first = machine.spare()
    machine.run(5)
    debugger = Debugger(machine.spare())
    debugger.machine_before = lambda frame, lead: first.spare()
    debugger.run(1)
    writer = by_role(debugger.pixel(8, 6))["tile number"].writer
    assert (writer.frame, remark_of(writer)) == (1, "entry")


@pytest.mark.parametrize("place", [(160, 0), (0, -1), (1.5, 2), ("1", 2)])
def test_a_place_outside_the_picture_is_refused(boot_gb, place):
    with pytest.raises(UsageError, match=r"outside the picture|whole numbers"):
        Debugger(boot_gb("jr @")).pixel(*place)


def test_a_write_through_veras_port_counts_even_if_nothing_changes(boot_x16):
    aim = "LDA #&B0 : STA &9F21 : LDA #1 : STA &9F22 : STZ &9F20"
    machine = boot_x16(f"""
        {aim} : LDA #1 : STA &9F23 ; first
        LDA &9F23 : EOR #3 : STA &9F23
        LDA #1 : STA &9F23 ; again
        INC &9F20 : LDA #&55 : STA &9F23 ; colours
    """)
    pixel = paused(machine).pixel(0, 0)
    found = by_role(pixel)
    assert (pixel.layer, pixel.colour) == ("layer 1", (0x00, 0xCC, 0x55))
    assert (found["map entry"].name, found["green and blue"].address) == ("VRAM $1B000", 0x1FA0A)
    assert remark_of(found["map entry"].writer) == "again"
    assert remark_of(found["attributes"].writer) == "colours"


def test_the_kernals_plotting_counts_even_if_nothing_changes(boot_x16):
    machine = boot_x16("""
        LDA #&80 : CLC : JSR &FF5F
        JSR &FF23 ; first
        JSR &FF23 ; again
    """)
    writer = by_role(paused(machine, 12).pixel(100, 100))["pixel"].writer
    assert (writer.cause, remark_of(writer)) == ("the operating system", "again")


ATARI = """
    LDA #LO(list) : STA &230 : LDA #HI(list) : STA &231
    LDA #&0E : STA &2C4 ; shadow
    LDA #&3C : STA &2C0
    LDA #&F0 : STA &D00D ; shape
    LDA #&40 : STA &D000
    LDA #&1B : STA &3029 ; byte
.stay JMP stay
.list
    EQUB &70, &4D, 0, &30 ; first
    EQUB &0D ; second
    EQUB &41 : EQUW list
"""


def test_the_ataris_pixel_names_its_mode_line_and_the_shadow_register(boot):
    debugger = paused(boot(ATARI, machine="atari"))
    pixel = debugger.pixel(8 + 8 + 2, 10)  # the border, a byte, and a pixel
    found = by_role(pixel)
    assert pixel.text == "Mode D: byte 1 of its line; COLPF0"
    assert (found["screen"].address, found["screen"].role) == (0x3029, "screen, bits 5 and 4")
    assert remark_of(found["screen"].writer) == "byte"
    listed, colour = found["display list"].writer, found["colour"].writer
    assert (listed.cause, remark_of(listed)) == ("nothing known", "second")
    assert (colour.cause, remark_of(colour.copied[1])) == ("the operating system", "shadow")
    player = debugger.pixel(2 * (0x43 - 0x2C), 100)
    assert (player.layer, player.text) == ("player", "Player 0; COLPM0")
    assert remark_of(by_role(player)["shape"].writer) == "shape"
    assert debugger.pixel(2 * (0x44 - 0x2C), 100).layer == "background"


def test_teletext_names_the_control_code_that_coloured_it(boot):
    machine = boot("""
        LDA #22 : JSR OSWRCH : LDA #7 : JSR OSWRCH
        LDA #&91 : STA &7C28 ; red
        LDA #&FF : STA &7C2B ; block
    .stay JMP stay
    """)
    debugger = paused(machine, 6)
    left, top, _ = machine.model.video.placement()
    pixel = debugger.pixel(left + 3 * 16 + 4, top + 25)
    assert pixel.text == "Teletext: column 3, row 1, mosaic $7F; red foreground"
    assert [remark_of(each.writer) for each in pixel.readings[:2]] == ["block", "red"]


def test_the_masters_pixel_is_of_the_shadow_screen(boot):
    machine = boot(
        """
        LDA #22 : JSR OSWRCH : LDA #129 : JSR OSWRCH
        LDA #4 : TSB &FE34 : LDA #&80 : STA &3288 ; shadow
        LDA #4 : TRB &FE34 : LDA #&FF : STA &3288 ; main
    .stay JMP stay
    """.replace("\n", "\nCPU 1\n", 1),
        machine="master",
    )
    debugger = paused(machine, 12)
    left, top, _ = machine.model.video.placement()
    pixel = debugger.pixel(left + 8, top + 16)
    byte = by_role(pixel)["screen"]
    assert (pixel.colour, byte.role) == ((255, 255, 0), "screen, bits 7 3")
    assert (byte.cell.location, remark_of(byte.writer)) == (Location(0x3288, 1), "shadow")


def table(values):
    return ", ".join(map(str, values))


def writer_of_noise(rng, base, choices, first=""):
    """For a 6502. `choices` has the values that each register may be given."""
    offsets = rng.choices(list(choices), k=251)
    return f"""
        SEI : {first}
    .again LDX #250
    .next LDY offsets, X : LDA values, X : STA {base}, Y
        DEX : BNE next : BEQ again
    .offsets EQUB {table(offsets)}
    .values EQUB {table(rng.choice(choices[each]) for each in offsets)}
    """


def assert_all_explained(machine, rng, frames=3):
    """A pixel is explained only if its readings give the colour that the chip drew."""
    debugger = paused(machine, frames)
    views, screen = debugger.views, machine.model.screen()
    for _ in range(PIXELS):
        y, x = map(rng.randrange, screen.shape[:2])
        pixel = views.pixel(x, y)
        assert pixel.layer, (x, y, pixel.text)
        assert pixel.colour == tuple(screen[y, x])


ANY = range(256)


@pytest.mark.parametrize("seed", rounds(1))
@pytest.mark.parametrize(("name", "header"), [("gb", 0), ("gbc", 0), ("gbc", 0x80)])
def test_game_boy_noise(boot_gb, name, header, seed):
    rng = random.Random(seed)
    # The Color garbles a fetch as its set of tiles is switched, and the pixel says so.
    controls = [each for each in range(0x80, 0x100) if name == "gb" or each & 0x10]
    choices = {0x40: controls, 0x4A: range(144), 0x4B: range(1, 166)}
    choices |= dict.fromkeys([0x42, 0x43, 0x47, 0x48, 0x49, 0x68, 0x69, 0x6A, 0x6B], ANY)
    body = "".join(
        f"ld a, {rng.choice(choices[at])}\nldh [$FF00 + {at}], a\nds {rng.randrange(30)}, 0\n"
        for at in rng.choices(list(choices), k=200)
    )
    machine = boot_gb(f"Again:\n{body}jp Again", f"ds $143 - @, 0\ndb {header}", machine=name)
    for bank in range(2 if header else 1):
        machine.model.write_at(Location(0x8000, bank if header else -1), rng.randbytes(0x2000))
    machine.model.write_block(
        0xFE00, bytes(rng.randrange(170) + 80 * (at % 4 == 3) for at in range(160))
    )
    for address, value in [(0xFF68, 0x80), (0xFF6A, 0x80)] + [
        (at, rng.randrange(256)) for at in (0xFF69, 0xFF6B) * 64
    ]:
        machine.model.write_block(address, bytes([value]))
    assert_all_explained(machine, rng)


@pytest.mark.parametrize("seed", rounds(1))
def test_vera_noise(boot_x16, seed):
    rng = random.Random(seed)
    choices = dict.fromkeys([3, 12, *range(13, 27)], ANY) | {10: [32, 64, 100, 128], 11: [64, 128]}
    aim = "LDA #&FA : STA &9F21 : LDA #&11 : STA &9F22 : LDA #&71 : STA &9F29"
    machine = boot_x16(writer_of_noise(rng, 0x9F20, choices, aim))
    sparse = bytes(rng.choice([0, rng.randrange(256)]) for _ in range(0x1F9C0))
    machine.model.video.write_vram(0, sparse)
    machine.model.video.write_vram(0x1FA00, rng.randbytes(0x600))
    assert_all_explained(machine, rng)


@pytest.mark.parametrize("seed", rounds(1))
@pytest.mark.parametrize("priors", [range(0x40), ANY])
def test_atari_noise(boot, priors, seed):
    rng = random.Random(seed)
    choices = dict.fromkeys([*range(8, 0x1B), 0x1C], ANY) | {0x1B: priors}
    choices |= dict.fromkeys(range(8), range(40, 210))
    settings = {0xD40E: 0, 0xD402: 0, 0xD403: 0x30, 0xD407: 0x40, 0xD409: 0x50, 0xD01D: 3}
    settings |= {0xD400: rng.choice([0x3E, 0x2E, 0x3D]), 0xD401: rng.randrange(8)}
    settings |= {0xD404: rng.randrange(16), 0xD405: rng.randrange(8)}
    first = " : ".join(f"LDA #{value} : STA {at}" for at, value in settings.items())
    machine = boot(writer_of_noise(rng, 0xD000, choices, first), machine="atari")
    lines = [rng.choice([0, *range(2, 16)]) | rng.choice([0, 0, 0x10, 0x20]) for _ in range(24)]
    machine.model.write_block(0x4000, rng.randbytes(0x3000))
    machine.model.write_block(0x3000, bytes([0x42, 0, 0x60, *lines, 0x41, 0, 0x30]))
    assert_all_explained(machine, rng)


@pytest.mark.parametrize("seed", rounds(1))
@pytest.mark.parametrize(
    ("name", "mode", "choices"),
    [
        ("bbc", 1, {0x20: [0xD8, 0xF4, 0x9C, 0xD9], 0x21: ANY}),
        ("bbc", 7, {0x21: ANY}),
        ("bbc-tube", 6, {0x20: [0x88, 0xC4, 0x81], 0x21: ANY}),
        ("master", 2, {0x21: ANY, 0x34: [0, 1]}),
        ("electron", 5, dict.fromkeys(range(8, 16), ANY) | {7: [0x20, 0x28, 0x28, 0x08]}),
    ],
)
def test_acorn_noise(boot, name, mode, choices, seed):
    rng = random.Random(seed)
    first = f"CLI : LDA #22 : JSR OSWRCH : LDA #{mode} : JSR OSWRCH : SEI"
    machine = boot(writer_of_noise(rng, 0xFE00, choices, first), machine=name)
    machine.run(10)
    for bank in -1, 1 if name == "master" else -1:
        machine.processors[0].model.write_at(Location(0x3000, bank), rng.randbytes(0x5000))
    assert_all_explained(machine, rng)
