"""What an assembly program takes from cc65's libraries: file headers, and the zero page's names."""

from beamkit_asm.dialects.ca65.config import Config
from beamkit_asm.dialects.ca65.stock_configs import BANKS
from beamkit_asm.dialects.ca65.systems import System


def _load_addresses(*segments: str) -> str:
    return "".join(f'.segment "{name}"\n.word * + 2\n' for name in segments)


_BASIC_LINE = """
    .segment "EXEHDR"
    .word :+, .version      ; a line of BASIC: its link and its number
    .byte $9E               ; SYS
    .byte <(:++ / 1000 .mod 10 + $30), <(:++ / 100 .mod 10 + $30)
    .byte <(:++ / 10 .mod 10 + $30), <(:++ .mod 10 + $30), 0
:   .word 0
:   .assert * < 10000, error, "the line of BASIC has room for only four digits"
"""
_ATARI_HEADER = """
    .import __MAIN_START__, __{end}_LOAD__
    .segment "EXEHDR"
    .word $FFFF
    .segment "MAINHDR"
    .word __MAIN_START__, __{end}_LOAD__ - 1
"""
_ATARI_RUN_ADDRESS = """
    .import start
    .segment "AUTOSTRT"
    .word $02E0, $02E1, start
"""
_APPLE_SINGLE = """
    .import __FILETYPE__, __MAIN_START__, __MAIN_LAST__
    .segment "EXEHDR"
    .dbyt $0005, $1600, 2, 0    ; the format's number and its version
    .res 16
    .dbyt 2                     ; entries, each with its kind, offset and length
    .dbyt 0, 1, 0, 58, 0, __MAIN_LAST__ - __MAIN_START__
    .dbyt 0, 11, 0, 50, 0, 8
    .dbyt $C3, __FILETYPE__, 0, __MAIN_START__  ; ProDOS's access, type and address
"""
_BANKS = BANKS[:9]  # cc65 gives the others no load address
_ZERO_PAGE = {
    "c_sp": 0,  # what later versions call sp
    "sp": 2,
    "sreg": 2,
    "regsave": 4,
    **{f"ptr{number}": 2 for number in range(1, 5)},
    **{f"tmp{number}": 1 for number in range(1, 5)},
    "regbank": 6,
}
ZERO_PAGE_NAMES = tuple(_ZERO_PAGE)
ZERO_PAGE = ".zeropage\n" + "".join(
    f".exportzp {name}\n{name}: .res {length}\n" for name, length in _ZERO_PAGE.items()
)


def headers_of(system: System, config: Config) -> dict[str, str]:
    """The source of each, by the symbol that asks for it."""
    headers = {}
    if "__CBM__" in system.symbols:
        headers = {"__LOADADDR__": _load_addresses("LOADADDR"), "__EXEHDR__": _BASIC_LINE}
    if "__CX16__" in system.symbols:
        headers["__BANKRAMADDR__"] = _load_addresses(*(f"BRAM{bank}ADDR" for bank in _BANKS))
    if "__ATARI__" in system.symbols:
        first = config.segments.get("INIT")
        end = "INIT" if first and first.defines and not first.is_written else "BSS"
        headers = {"__EXEHDR__": _ATARI_HEADER.format(end=end), "__AUTOSTART__": _ATARI_RUN_ADDRESS}
    if "__APPLE2__" in system.symbols:
        headers = {"__EXEHDR__": _APPLE_SINGLE}
    return {name: f".export {name} = 1\n{text}" for name, text in headers.items()}
