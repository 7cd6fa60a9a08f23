"""WLA DX's symbol file, which has lines too if wlalink was given -A."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from beamkit_asm.debug_files.debug_info import DebugInfo, Label, Statement
from beamkit_asm.debug_files.decoding import first_word, opcode_of
from beamkit_asm.debug_files.file_finder import DISCS, FileFinder
from beamkit_asm.isa import mos6502
from beamkit_asm.isa.mos6502 import InstructionSet
from beamkit_asm.location import Location
from beamkit_asm.source import Origin, SourceFile

SIGNATURE = re.compile(r"^\[(?:labels|information)\]$", re.MULTILINE)
ROM_BANK = 0x4000

_HEX = "[0-9a-fA-F]"
_LABEL = re.compile(rf"^({_HEX}{{2,4}}):({_HEX}{{4}}) (\S+)", re.MULTILINE)
_DEFINITION = re.compile(rf"^({_HEX}{{8}}) (\S+)", re.MULTILINE)
_FILE = re.compile(rf"^([\w:]+) ({_HEX}{{8}}) (.*\S)", re.MULTILINE)
_LINE = re.compile(
    rf"^(?:({_HEX}{{8}}) )?({_HEX}{{2,4}}):(?:{_HEX}{{4}} )?({_HEX}{{4}}) ([\w:]+):({_HEX}{{8}})",
    re.MULTILINE,
)


class _Line(NamedTuple):
    offset: int  # in the image
    bank: int
    address: int
    file: str
    number: int


def read(text: str, finder: FileFinder) -> DebugInfo:
    _, *parts = re.split(r"(?m)^\[(.*?)(?: v2)?\]$", text)
    sections = defaultdict(str, zip(parts[::2], parts[1::2], strict=True))
    info = DebugInfo(dialect="ca65")  # which has the same comments
    for bank, address, name in _LABEL.findall(sections["labels"] + sections["symbols"]):
        info.labels[name] = Label(Location(int(address, 16), int(bank, 16)), int(bank, 16))
    for value, name in _DEFINITION.findall(sections["definitions"]):
        info.constants[name] = int(value, 16)
    checksum, path = sections["rom checksum"].strip().lower(), finder.image
    if checksum and path and path.suffix.lower() not in DISCS:
        image = finder.files.read_bytes(path)
        if checksum[:8] != f"{zlib.crc32(image):08x}":
            raise finder.stale("its checksum is of another image")
        info.statements = list(_statements(sections, image, finder))
    return info


def _statements(sections: dict[str, str], image: bytes, finder: FileFinder) -> Iterator[Statement]:
    """Only lines that are the instruction in the image. The file does not say where data ends."""
    named = {
        key: (name, int(crc, 16)) for key, crc, name in _FILE.findall(sections["source files"])
    }

    @cache
    def source_of(key: str) -> SourceFile | None:
        name, crc = named[key]
        path = finder.find(name, lambda path: zlib.crc32(finder.files.read_bytes(path)) == crc)
        if path is None:
            finder.note_unusable(name)
        return finder.source(path) if path else None

    lines, done = sorted(_lines(sections["addr-to-line mapping"])), 0
    if sum(not each.number for each in lines) * 10 > len(lines):  # as some wlalinks write it
        finder.warn(f"{finder.path.name} gives no lines, since its table is garbled")
        return
    # wlalink puts a macro's instructions down to the line before the call.
    for _, (first, *_) in groupby(lines, lambda line: (line.file, line.number)):
        offset, bank, address, file, number = first
        source = source_of(file) if file in named and done <= offset < len(image) else None
        if source and 0 < number <= len(source.lines):
            origin = Origin(source, number, 0)
            if size := _size_of(origin, image[offset : offset + 2], finder.cpu):
                yield from _without_source(image, done, offset, finder.cpu)
                done = offset + size
                yield Statement(address, image[offset:done], origin, True, bank, bank)
    if done:
        yield from _without_source(image, done, len(image), finder.cpu)


def _lines(text: str) -> Iterator[_Line]:
    """The first version of the table has no offsets, so its banks are taken as a Game Boy's."""
    for offset, bank, address, file, number in _LINE.findall(text):
        place = int(bank, 16), int(address, 16)
        at = int(offset, 16) if offset else place[0] * ROM_BANK + place[1] % ROM_BANK
        yield _Line(at, *place, file, int(number, 16))


def _size_of(origin: Origin, code: bytes, cpu: InstructionSet | None) -> int:
    """The size of the instruction, or 0 if the line has another. LDH, LDI and LDD count as LD."""
    opcode = opcode_of(code, cpu)
    if opcode is None:
        return 0
    mnemonic = opcode.mnemonic if isinstance(opcode, mos6502.Opcode) else opcode.form.split()[0]
    text = re.sub(r"^\s*[-+]+:?", "", origin.text.lower())
    words = first_word(text), first_word("".join(re.split(r"(\s)", text, maxsplit=1)[1:]))
    is_written = any(word.startswith(mnemonic.lower().replace("ldh", "ld")) for word in words)
    return opcode.size if is_written else 0


def _without_source(
    image: bytes, start: int, end: int, cpu: InstructionSet | None
) -> Iterator[Statement]:
    """The bytes with no line. Only in a Game Boy ROM does the offset tell their address."""
    while cpu is None and start < end:
        bank, offset = divmod(start, ROM_BANK)
        data = image[start : min(end, (bank + 1) * ROM_BANK)]
        yield Statement(offset + ROM_BANK * (bank > 0), data, None, bank=bank)
        start += len(data)
