"""Label files: BeebAsm's, which Acorn emulators read, and VICE's, which most others do."""

import re
from collections.abc import Mapping

VICE_SUFFIXES = ".lbl", ".vs"

_BEEBASM = re.compile(r"'\.?([^']+)':\s*(\d+)L?")
_VICE = re.compile(r"^al\s+(?:C:)?([0-9A-Fa-f]+)\s+\.?(\S+)", re.MULTILINE)


def write(labels: Mapping[str, int], suffix: str) -> str:
    ordered = sorted(labels.items(), key=lambda label: label[1])
    if suffix.lower() in VICE_SUFFIXES:
        return "".join(f"al {address:06X} .{name}\n" for name, address in ordered)
    return "[{" + ",".join(f"'{name}':{address}L" for name, address in ordered) + "}]\n"


def read(text: str) -> dict[str, int]:
    labels = {name: int(address) for name, address in _BEEBASM.findall(text)}
    return labels | {name: int(address, 16) for address, name in _VICE.findall(text)}
