"""What *CAT and *INFO print, laid out as DFS 1.20 does it."""

from beamkit_asm.formats.dfs import Catalogue, Entry
from kit.firmware.acorn.filing_system import full_address
from kit.firmware.acorn.workspace import Workspace

BOOT_NAMES = "off", "LOAD", "RUN", "EXEC"
COLUMN = 20


def information(entry: Entry) -> str:
    numbers = full_address(entry.load), full_address(entry.execute), entry.length
    columns = " ".join(f"{number & 0xFFFFFF:06X}" for number in numbers)
    return f"{_name(entry)} {columns} {entry.sector:03X}\r"


def catalogue(workspace: Workspace, drive: int, listed: Catalogue) -> str:
    """The text of *CAT. The current directory's files come first, with no directory letter."""
    current = chr(workspace["directory"])
    title = bytes(byte & 0x7F for byte in listed.title).decode("ascii")
    lines = [
        f"{title} ({listed.cycle:02X})",
        f"Drive {drive}".ljust(COLUMN) + f"Option {listed.boot:d} ({BOOT_NAMES[listed.boot]})",
        f"Dir. :{workspace['directory_drive']}.{current}".ljust(COLUMN)
        + f"Lib. :{workspace['library_drive']}.{workspace['library']:c}",
    ]
    entries = sorted(listed.entries, key=lambda entry: entry.path.upper())
    own = [
        f"    {_name(each)[2:]}" for each in entries if each.directory.upper() == current.upper()
    ]
    others = [f"  {_name(each)}" for each in entries if each.directory.upper() != current.upper()]
    lines += ["", *_in_pairs(own), *([""] if others else []), *_in_pairs(others)]
    return "".join(f"{line}\r" for line in lines)


def _name(entry: Entry) -> str:
    return f"{entry.path:9}  {'L' if entry.locked else ' '} "


def _in_pairs(names: list[str]) -> list[str]:
    pairs = (names[index : index + 2] for index in range(0, len(names), 2))
    return [(" " * (COLUMN - len(pair[0]))).join(pair) for pair in pairs]
