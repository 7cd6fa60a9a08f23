"""The built-in DFS. Expected values are DFS 1.20's on jsbeeb, and oaknut-dfs reads the images."""

import struct

import pytest

import kit
from beamkit_asm.formats import ssd
from beamkit_asm.program import SavedFile

pytestmark = pytest.mark.dev
dfs = pytest.importorskip("oaknut.dfs", reason="the `dev` extra is not installed")

OSFILE, OSRDCH, OSWORD, OSBYTE, OSCLI = 0xFFDD, 0xFFE0, 0xFFF1, 0xFFF4, 0xFFF7
TEXT, BLOCK, PRINTED = 0x0A00, 0x0A80, 0x6000
READ, WRITE, SEEK, READ_IDS = 0x53, 0x4B, 0x69, 0x5B
FILES = {
    "$.!BOOT": (b"*RUN GAME\r", 0),
    "$.DATA": (b"abc", 0x3000),
    "G.LEVEL": (b"wxyz", 0x3100),
    "$.GAME": (b"\x4c\x00\x20", 0x2000),
    "G.SUB": (b"\xe6\x70\x60", 0x2100),
}
# Calls through &80, and gathers what is printed. With or without an error, it ends at `done`.
HARNESS = f"""
    ORG &900
    .start LDX #&FF : TXS : LDA &82 : LDX &83 : LDY &84 : JSR call
    .done JMP done
    .call JMP (&80)
    .catch INC &85 : JMP done
    .print STA {PRINTED} : INC print + 1 : BNE P% + 5 : INC print + 2 : RTS
"""


class Computer:
    def __init__(self, image, harness, name="bbc"):
        self.machine, self.labels = kit.boot(image, machine=name), harness.labels
        self.memory = self.machine.memory
        self.memory[0x900:] = harness.binary
        self.memory[0x202:] = struct.pack("<H", self.labels["catch"])
        self.memory[0x20E:] = struct.pack("<H", self.labels["print"])

    def call(self, address, a=0, block=0):
        """Gives the error, or else what was printed."""
        memory, pointer = self.memory, self.labels["print"] + 1
        memory[0x80:], memory[pointer:] = struct.pack("<HBHB", address, a, block, 0), b"\0\x60"
        self.machine.cpu.pc = self.labels["start"]
        self.machine.run(until=self.labels["done"])
        if memory[0x85]:
            error = int.from_bytes(memory[0xFD:0xFF], "little")
            return memory[error], memory[error + 1 : error + 60].split(b"\0")[0].decode()
        return memory[PRINTED : int.from_bytes(memory[pointer : pointer + 2], "little")].decode()

    def obey(self, *lines):
        for line in lines:
            self.memory[TEXT:] = line.encode("latin-1") + b"\r"
            if result := self.call(OSCLI, block=TEXT):
                return result
        return None

    def osfile(self, action, name, *numbers):
        self.memory[TEXT:] = name.encode() + b"\r"
        self.memory[BLOCK:] = struct.pack("<H4I", TEXT, *[*numbers, 0, 0, 0, 0][:4])
        error = self.call(OSFILE, action, BLOCK)
        return error or (self.machine.a, *struct.unpack("<4I", self.memory[BLOCK + 2 : BLOCK + 18]))

    def control(self, drive, command, *parameters, address=0x5000):
        header = struct.pack("<BIBB", drive, address, len(parameters), command)
        self.memory[BLOCK:] = header + bytes([*parameters, 0xEE])
        self.call(OSWORD, 0x7F, BLOCK)
        return self.memory[BLOCK + 7 + len(parameters)]


@pytest.fixture
def image(save):
    path = save("test.dsd", b"")
    path.unlink()
    shape = dfs.ACORN_DFS_80T_DOUBLE_SIDED_INTERLEAVED
    with dfs.DFS.create_file(path, shape, title="TESTDISC", boot_option=3) as disc:
        for name, (data, address) in FILES.items():
            disc.path(name).write_bytes(data, load_address=address, exec_address=address)
    with dfs.DFS.from_file(path, side=1) as disc:
        disc.path("$.BACK").write_bytes(b"back" * 1000, load_address=0x3200)
    return path


@pytest.fixture
def beeb(image, assemble):
    return Computer(image, assemble(HARNESS))


def files_in(path, side=0):
    with dfs.DFS.from_file(path, side=side, read_only=True) as disc:
        assert not disc.validate()
        return {
            each.path: (disc.path(each.path).read_bytes(), each.load_address, each.exec_address)
            for each in disc.files
        }


@pytest.mark.parametrize(
    "line", ["LOAD DATA", "l.data", '**  LO. "DATA"', "LOAD :0.$.DATA", "L.DATA 3000"]
)
def test_loading(beeb, line):
    assert (beeb.obey(line), beeb.memory[0x3000:0x3003]) == (None, b"abc")


def test_the_other_side_is_drive_2(beeb):
    assert beeb.obey("DR.2", "LOAD BACK") is None
    assert beeb.memory[0x3200 : 0x3200 + 4000] == b"back" * 1000
    assert beeb.obey("LOAD DATA") == (0xD6, "Not found")


def test_a_program_is_looked_for_in_the_directory_and_then_the_library(beeb):
    assert beeb.obey("DIR G", "SUB", "/SUB", "R.SUB", "DIR $", "LIB G", "sub") is None
    assert beeb.memory[0x70] == 4


@pytest.mark.parametrize(
    ("lines", "error"),
    [
        ("LOAD NOPE", (0xD6, "Not found")),
        ("LOAD D*", (0xD6, "Not found")),
        ("EXEC NOPE", (0xD6, "File not found")),
        ("RUN NOPE", (0xFE, "Bad command")),
        ("NOPE", (0xFE, "Bad command")),
        ("LOAD", (0xCC, "Bad name")),
        ("TOOLONGNAME", (0xCC, "Bad name")),
        ("LOAD :0DATA", (0xCC, "Bad name")),
        ("LOAD DATA XYZ", (0xFC, "Bad address")),
        ("LOAD DATA 3000 1", (0xFE, "Bad command")),
        ('LOAD "DATA', (0xFD, "Bad string")),
        ("LOAD :4.DATA", (0xCD, "Bad drive")),
        ("DIR AB", (0xCE, "Bad dir")),
        ("SAVE X 3000", (0xFE, "Bad command")),
        ("FX 300", (0xFE, "Bad command")),
        ("OPT 9", (0xCB, "Bad option")),
        ("RENAME X", (0xDC, "Syntax: RENAME <old fsp> <new fsp>")),
        ("RENAME DATA GAME", (0xC4, "Exists")),
        ("ACCESS DATA Q", (0xCF, "Bad attribute")),
        ("ACCESS DATA L;SAVE DATA 0 1", (0xC3, "Locked")),
        ("ACCESS *.* L;DELETE G.SUB", (0xC3, "Locked")),
        (";".join(f"SAVE F{n} 0+7000" for n in range(8)), (0xC6, "Disk full")),
        (";".join(f"SAVE F{n} 0+1" for n in range(27)), (0xBE, "Cat full")),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_errors(beeb, lines, error):
    *earlier, last = lines.split(";")
    assert (beeb.obey(*earlier), beeb.obey(last)) == (None, error)


def test_an_error_is_a_warning_if_handled_and_otherwise_stops_the_run(beeb, boot):
    beeb.obey("LOAD DTAA")
    assert "did you mean 'DATA'" in beeb.machine.firmware.warnings()[0]
    with pytest.raises(kit.RunError, match=r"main.asm:2:.*nothing on BRKV handles error 214"):
        boot('\nLDX #LO(c) : LDY #HI(c) : JSR OSCLI : .c EQUS "L.X", 13').run(frames=1)


def test_a_single_sided_disc_has_no_drive_2(save, assemble):
    image = save("one.ssd", ssd.write(ssd.Disc([SavedFile("!BOOT", b"\x60", 0, 0)], ssd.Boot.RUN)))
    assert Computer(image, assemble(HARNESS)).obey("CAT 2") == (0xC7, "Disk fault 18 at 00/00")


def test_an_empty_drive_stops_the_run(beeb):
    with pytest.raises(kit.RunError, match="drive 1 has no disc"):
        beeb.obey("LOAD :1.DATA")


def test_files_take_the_first_gap_and_are_listed(beeb):
    saves = "SAVE X 3000 3101", "S. Y 3000+10 3001 FFFF4000", "SAVE DATA 3000+300", "SAVE W 3000+1"
    assert beeb.obey(*saves, "ACCESS X L", "I. #").split("\n\r") == [
        "$.Y           FF4000 003001 000010 009",
        "$.X        L  003000 003000 000101 007",
        "$.W           003000 003000 000001 003",
        "",
    ]
    assert beeb.obey(".").split("\n\r")[1:] == [
        "Drive 0             Option 3 (EXEC)",
        "Dir. :0.$           Lib. :0.$",
        "",
        "    !BOOT               DATA       ",
        "    GAME                W          ",
        "    X        L          Y          ",
        "",
        "  G.LEVEL             G.SUB        ",
        "",
    ]


def test_osfile(beeb):
    saved = 1, 0xFFFF1900, 0xFFFF8023, 0x20, 0
    assert beeb.osfile(0, "NEW", 0xFFFF1900, 0xFFFF8023, 0x3000, 0x3020) == saved
    assert beeb.osfile(5, "NOPE", 1, 2, 3, 4) == (0, 1, 2, 3, 4)
    beeb.osfile(1, "NEW", 0x2000, 0x2001, 7, 8)
    assert beeb.osfile(5, "NEW") == (1, 0x2000, 0x2001, 0x20, 8)
    assert beeb.osfile(6, "NEW") == (0xC3, "Locked")
    for action, *numbers in (2, 0x2100), (3, 0, 0x2200), (4,):
        beeb.osfile(action, "NEW", *numbers)
    assert beeb.osfile(6, "NEW") == (1, 0x2100, 0x2200, 0x20, 0)
    assert beeb.osfile(6, "NEW")[0] == 0
    assert beeb.osfile(0xFF, "G.LEVEL", 0x5000, 0) == (1, 0x3100, 0x3100, 4, 0)
    assert beeb.memory[0x5000:0x5004] == b"wxyz"
    assert beeb.osfile(0xFF, "NOPE") == (0xD6, "Not found")


def test_sectors(beeb):
    assert (beeb.control(0, READ, 0, 0, 0x21), beeb.memory[0x5000:0x5008]) == (0, b"TESTDISC")
    assert beeb.control(2, WRITE, 5, 9, 0x21) == beeb.control(0xFF, SEEK, 3) == 0
    assert beeb.control(0xFF, READ, 5, 9, 0x22, address=0x5100) == 0x18
    assert beeb.memory[0x5100:0x5108] == b"TESTDISC"
    assert beeb.control(0, READ, 0, 10, 0x21) == beeb.control(0, READ, 90, 0, 0x21) == 0x18
    assert beeb.control(0, READ_IDS, 5, 0, 2) == 0
    assert beeb.memory[0x5000:0x5008].hex() == "0500000105000101"
    with pytest.raises(kit.RunError, match="does not have OSWORD &7F with the command &63"):
        beeb.control(0, 0x63, 0, 0, 0)


@pytest.mark.parametrize(("frames", "result"), [(110, (0xD6, "Not found")), (130, None)])
def test_the_catalogue_in_ram_is_trusted_while_the_disc_spins(beeb, frames, result):
    beeb.obey("LOAD DATA")
    assert beeb.memory[0xE00:0xE10] == b"TESTDISCSUB    G"
    beeb.memory[0xE00:0xF00] = bytes(256)
    beeb.machine.run(frames)
    assert beeb.obey("LOAD DATA") == result


NOT_FOUND, NO_FILE, FULL = (0xD6, "Not found"), (0xD6, "File not found"), (0xBE, "Cat full")


@pytest.mark.parametrize(
    ("fill", "count", "entry", "errors"),
    [
        (0x41, 8, "A.AAAAAAA     004141 014141 004141 141", [None, None, NO_FILE]),
        (0xA4, 20, "$.$$$$$$$  L  01A4A4 02A4A4 02A4A4 0A4", [NOT_FOUND, None, None]),
        (
            0xFF,
            31,
            "\x7f." + "\x7f" * 7 + "  L  FFFFFF FFFFFF 03FFFF 3FF",
            [NOT_FOUND, FULL, NO_FILE],
        ),
    ],
    ids=["41", "A4", "FF"],
)
def test_any_bytes_at_all_may_be_taken_for_the_catalogue(beeb, fill, count, entry, errors):
    """Worked out from the catalogue's format.

    One byte is eight times the number of files. Bit 7 of a directory locks the file. Another byte
    has the top two bits of the execution address, the length, the load address and the sector.
    """

    def obey(line):
        beeb.obey("INFO *")  # which leaves the disc spinning
        beeb.memory[0xE00:0x1000] = bytes([fill]) * 512
        return beeb.obey(line)

    assert obey("CAT").startswith(f"{chr(fill & 0x7F) * 12} ({fill:X})")
    assert obey("INFO *.*") == f"{entry}\n\r" * count
    assert list(map(obey, ["LOAD A.AAAAAAA 3000", "SAVE X 0+1", "EXEC $$$$$$$"])) == errors


def test_after_tape_the_catalogues_pages_are_the_programs(beeb):
    beeb.obey("TAPE")
    beeb.memory[0xE00:0x1100] = bytes(0x300)
    assert (beeb.obey("LOAD DATA"), beeb.memory[0xE00:0x1100]) == (None, bytes(0x300))


@pytest.mark.parametrize("name", ["master", "electron"])
def test_the_other_models_have_the_same_filing_system(image, assemble, name):
    computer = Computer(image, assemble(HARNESS.replace(str(PRINTED), "&5000")), name)
    assert computer.obey("SAVE X 900+10", "LOAD X 3000") is None
    assert computer.memory[0x3000:0x3010] == computer.memory[0x900:0x910]


def test_exec_stands_in_for_the_keyboard(beeb):
    beeb.obey("E.DATA")
    assert bytes(beeb.machine.call(OSRDCH).a for _ in range(2)) == b"ab"
    assert beeb.machine.call(OSBYTE, a=129, x=0, y=0).x == ord("c")
    assert beeb.machine.call(OSBYTE, a=129, x=0, y=0).y == 0xFF


def test_writes_stay_in_memory_and_a_snapshot_has_them(beeb, image):
    original, before = image.read_bytes(), beeb.machine.snapshot()
    beeb.obey("SAVE NEW 900+10")
    after = beeb.machine.snapshot()
    beeb.machine.restore(before)
    assert beeb.obey("DELETE DATA", "LOAD NEW") == (0xD6, "Not found")
    beeb.machine = kit.Machine("bbc")
    beeb.machine.restore(after)
    beeb.memory = beeb.machine.memory
    beeb.machine.run(frames=150)
    assert beeb.obey("LOAD NEW 3000", "LOAD DATA") is None
    assert image.read_bytes() == original


COUNTER = """
    ORG &2000
    .start LDX #LO(load) : LDY #HI(load) : JSR &FFF7
    INC count : LDA count : STA &70
    LDX #LO(keep) : LDY #HI(keep) : JSR &FFF7
    .done JMP done
    .load EQUS "LOAD COUNT", 13
    .keep EQUS "SAVE COUNT 3000+1", 13
    SAVE "CODE", start, P%
    ORG &3000 : .count EQUB 7 : SAVE "COUNT", count, P%
"""


def test_a_replay_finds_the_disc_as_it_was(save):
    trace = kit.boot(save("main.asm", COUNTER)).run(until="done")
    assert [write.value for _ in range(2) for write in trace.writes(0x70)] == [8, 8]


def test_a_saved_disc_suits_another_reader(beeb, image):
    beeb.memory[0x4000:0x4400] = data = bytes(range(256)) * 4
    lines = "SAVE A.NEW 4000+301 4001 5000", "SAVE :2.FAR 4000+2", "DELETE DATA", "REN. GAME PLAY"
    assert beeb.obey(*lines, "TITLE Changed", "OPT 4,2") is None
    beeb.machine.save_disc(image)
    files = files_in(image)
    assert sorted(files) == ["$.!BOOT", "$.PLAY", "A.NEW", "G.LEVEL", "G.SUB"]
    assert files["A.NEW"] == (data[:0x301], 0x5000, 0x4001)
    assert files_in(image, side=1)["$.FAR"][0] == b"\0\1"
    with dfs.DFS.from_file(image, read_only=True) as disc:
        assert (disc.title, disc.boot_option) == ("Changed", 2)


@pytest.mark.parametrize("name", ["game.ssd", "game.dsd"])
def test_the_command_keeps_writes_only_when_asked(save, command, name):
    assert command("build", save("main.asm", COUNTER), "-o", name).returncode == 0
    for options, count in ((), 7), (("--save-disc", name), 8), (("--save-disc", name), 9):
        assert command("run", name, "--frames", 1, *options).returncode == 0
        assert files_in(name)["$.COUNT"] == (bytes([count]), 0x3000, 0x3000)


def test_saving_refuses_the_wrong_file(beeb, image):
    with pytest.raises(kit.UsageError, match=r"must end in \.dsd"):
        beeb.machine.save_disc("main.asm")
    image.chmod(0o444)
    with pytest.raises(kit.UsageError, match="read-only"):
        beeb.machine.save_disc(image)
    with pytest.raises(kit.UsageError, match="no disc to save"):
        kit.Machine("6502").save_disc("none.ssd")
