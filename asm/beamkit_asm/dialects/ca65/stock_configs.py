"""Built-in equivalents of the common configurations that come with cc65."""

from collections.abc import Callable, Mapping
from functools import partial

from beamkit_asm.dialects.ca65.assembly import ROUTINE_KINDS
from beamkit_asm.dialects.ca65.config import OUTPUT, Area, Config, RoutineTable, Segment
from beamkit_asm.dialects.ca65.linker_state import SegmentLinker
from beamkit_asm.dialects.ca65.values import Value, operate

UNWRITTEN = ("ZEROPAGE", "EXTZP", "BSS")
BANKS = [f"{bank:02X}" for bank in range(1, 16)]  # those that cx16-bank.cfg has a file for
_APPLE_SINGLE_LENGTH = 58


class ConfigBuilder:
    """Makes a configuration in which every area and segment has `define = yes`."""

    def __init__(self, linker: SegmentLinker, start: int | None) -> None:
        self.linker, self.config, self._start = linker, Config(), start

    def start(self, default: int) -> int:
        return default if self._start is None else self._start

    def setting(self, name: str, default: int) -> Value:
        """Declare a weak symbol, to which a source or `-D` may give another value."""
        self.config.weak[name] = default, None
        return self.linker.require(name)

    def below_stack(self, top: Value) -> Value:
        return operate("-", top, self.setting("__STACKSIZE__", 0x800))

    def area(self, name: str, start: Value, end: Value, segments: str, file: str = OUTPUT) -> Area:
        area = Area(name, start, operate("-", end, start), file, defines=True)
        self.config.areas[name] = area
        for each in segments.split():
            is_written = bool(file) and each not in UNWRITTEN
            self.config.segments[each] = Segment(each, name, name, is_written, defines=True)
        return area

    def zero_page(self, start: Value, end: Value) -> None:
        self.area("ZP", start, end, "ZEROPAGE EXTZP", file="")

    def variables_over_once(self, end: Value) -> None:
        """Put BSS over the ONCE segment, whose code is not needed after start-up."""
        self.area("BSS", self.linker.require("__ONCE_RUN__"), end, "BSS", file="")

    def finished(self) -> Config:
        for kind, name in enumerate(map(str.upper, ROUTINE_KINDS)):
            segment = "ONCE" if kind == 0 and "ONCE" in self.config.segments else "RODATA"
            self.config.tables[kind] = RoutineTable(
                segment, f"__{name}_TABLE__", f"__{name}_COUNT__", "__CALLIRQ__" * (kind == 2)
            )
        return self.config


def _none(builder: ConfigBuilder) -> None:
    zero_page = builder.setting("__ZPSTART__", 0x80)
    builder.zero_page(zero_page, operate("+", zero_page, 0x1F))
    end = builder.below_stack(builder.setting("__STACKSTART__", 0x8000))
    builder.area("MAIN", builder.start(0x1000), end, "STARTUP LOWCODE ONCE CODE RODATA DATA BSS")


def _bbc(builder: ConfigBuilder) -> None:
    builder.zero_page(0x70, 0x90)
    builder.area(
        "MAIN", 0xE00, builder.below_stack(0x8000), "STARTUP LOWCODE ONCE CODE RODATA DATA BSS"
    )


def _commodore_file(
    zero_page: tuple[int, int], top: int, builder: ConfigBuilder
) -> tuple[int, Value]:
    start = builder.start(0x0801)
    builder.linker.require("__LOADADDR__")
    builder.zero_page(*zero_page)
    builder.area("LOADADDR", start - 2, start, "LOADADDR")
    return start, builder.setting("__HIMEM__", top)


def _commodore_assembly(zero_page: tuple[int, int], top: int, builder: ConfigBuilder) -> None:
    start, end = _commodore_file(zero_page, top, builder)
    builder.area("MAIN", start, end, "EXEHDR LOWCODE CODE RODATA DATA ONCE INIT BSS")
    builder.config.segments["INIT"].is_written = False


def _commodore(zero_page: tuple[int, int], top: int, builder: ConfigBuilder) -> None:
    start, end = _commodore_file(zero_page, top, builder)
    builder.linker.require("__EXEHDR__")
    builder.area("HEADER", start, start + 13, "EXEHDR")
    main = builder.linker.require("__HEADER_LAST__")
    builder.area("MAIN", main, end, "STARTUP LOWCODE CODE RODATA DATA INIT ONCE")
    builder.variables_over_once(builder.below_stack(end))


def _x16_banks(builder: ConfigBuilder) -> None:
    _commodore(*_X16, builder)
    builder.linker.require("__BANKRAMADDR__")
    builder.setting("__BANKRAMSTART__", 0xA000)
    end = operate("+", 0xA000, builder.setting("__BANKRAMSIZE__", 0x2000))
    for bank in BANKS:
        file = f"{OUTPUT}.{bank.lower()}"
        builder.area(f"BRAM{bank}ADDR", 0xA000 - 2, 0xA000, f"BRAM{bank}ADDR", file)
        builder.area(f"BRAM{bank}", 0xA000, end, f"BANKRAM{bank}", file)


def _atari_memory(builder: ConfigBuilder) -> None:
    builder.setting("__STARTADDRESS__", start := builder.start(0x2E00))
    builder.zero_page(0x82, 0x100)
    builder.area("MAIN", start, 0xBC20, "CODE RODATA DATA INIT BSS")
    builder.config.segments["INIT"].is_written = False


def _atari_assembly(builder: ConfigBuilder) -> None:
    builder.linker.require("__EXEHDR__")
    builder.linker.require("__AUTOSTART__")
    builder.area("HEADER", 0, 2, "EXEHDR")
    builder.area("MAINHDR", 0, 4, "MAINHDR")
    _atari_memory(builder)
    builder.area("TRAILER", 0, 6, "AUTOSTRT")


def _atari_executable(builder: ConfigBuilder) -> None:
    _atari_memory(builder)
    builder.config.atari_files.add(OUTPUT)
    builder.config.run_address = builder.linker.require("start")


def _nes(builder: ConfigBuilder) -> None:
    builder.zero_page(0x02, 0x1C)
    for cartridge in (
        ("HEADER", 0, 0x10, "HEADER"),
        ("ROM0", 0x8000, 0xFFFA, "STARTUP LOWCODE ONCE CODE RODATA DATA"),
        ("ROMV", 0xFFFA, 0x10000, "VECTORS"),
        ("ROM2", 0, 0x2000, "CHARS"),
    ):
        builder.area(*cartridge).is_filled = True
    builder.area(
        "SRAM", 0x500, operate("+", 0x500, builder.setting("__STACKSIZE__", 0x300)), "", file=""
    )
    builder.area("RAM", 0x6000, 0x8000, "BSS", file="")
    builder.config.segments["DATA"].run = "RAM"


def _apple_file(builder: ConfigBuilder) -> int:
    start = builder.start(0x0803)
    builder.setting("__FILETYPE__", 6)  # ProDOS's BIN
    builder.area("HEADER", start - _APPLE_SINGLE_LENGTH, start, "EXEHDR")
    return start


def _apple_assembly(builder: ConfigBuilder) -> None:
    builder.zero_page(0, 0xFF)
    builder.area("MAIN", _apple_file(builder), 0xC000, "CODE RODATA DATA")
    builder.area("BSS", builder.linker.require("__MAIN_LAST__"), 0xC000, "BSS", file="")


def _apple(builder: ConfigBuilder) -> None:
    builder.linker.require("__EXEHDR__")
    builder.zero_page(0x80, 0x9A)
    end = builder.setting("__HIMEM__", 0x9600)
    builder.area("MAIN", _apple_file(builder), end, "STARTUP LOWCODE CODE RODATA DATA INIT ONCE LC")
    builder.variables_over_once(builder.below_stack(end))
    card = builder.setting("__LCADDR__", 0xD400)
    builder.area("LC", card, operate("+", card, builder.setting("__LCSIZE__", 0xC00)), "", file="")
    builder.config.segments["LC"].run = "LC"


_X16 = (0x22, 0x80), 0x9F00
STOCK_CONFIGS: Mapping[str, Callable[[ConfigBuilder], None]] = {
    "none.cfg": _none,
    "bbc.cfg": _bbc,
    "c64.cfg": partial(_commodore, (0x02, 0x1C), 0xD000),
    "c64-asm.cfg": partial(_commodore_assembly, (0x02, 0x100), 0xD000),
    "cx16.cfg": partial(_commodore, *_X16),
    "cx16-asm.cfg": partial(_commodore_assembly, *_X16),
    "cx16-bank.cfg": _x16_banks,
    "atari-asm.cfg": _atari_assembly,
    "atari-asm-xex.cfg": _atari_executable,
    "nes.cfg": _nes,
    **dict.fromkeys(("apple2.cfg", "apple2enh.cfg"), _apple),
    **dict.fromkeys(("apple2-asm.cfg", "apple2enh-asm.cfg"), _apple_assembly),
}
