"""The listing that MADS's -l writes."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from beamkit_asm.debug_files.debug_info import DebugInfo, Label, Statement
from beamkit_asm.debug_files.file_finder import DISCS, FileFinder
from beamkit_asm.debug_files.mads_listing.origins import add_origins
from beamkit_asm.debug_files.mads_listing.placement import RUNS_ELSEWHERE, Placed, place
from beamkit_asm.debug_files.mads_listing.rows import Heading, Row, rows_of
from beamkit_asm.location import ADDRESS_BITS, Location

SIGNATURE = re.compile(r"\Amads .*\n(?:.*\n)?Source: ")

_OUTPUT = re.compile(r"\A.*\n.*[-/]o:(\S+)")
# A label starts in the first column, and a count may come before the mnemonic.
_STATEMENT = re.compile(
    r"(?:([A-Za-z_?@][\w?@.]*):?)?\s*(?:(?i:\.nowarn)\s+)?(?::\S+\s+)?([^\s;]*)\s*([\w?@.]*)"
)
_SET_TO_HERE = re.compile(r"[\w?@.]+:?\s*(?:=|\sequ\s)\s*\*\s*(?:;|//|$)", re.IGNORECASE)
_DATA = re.compile(r"dta|ins|run|ini|blk|org|[^a-z#@_]", re.IGNORECASE)
_OPENS, _CLOSES = (".proc", ".local"), (".endp", ".endproc", ".endl", ".endlocal")
_DEFINES, _ENDS = (".macro", ".struct", ".enum"), (".endm", ".mend", ".ends", ".ende")


def read(text: str, finder: FileFinder) -> DebugInfo:
    entries = list(rows_of(text))
    rows = [each for each in entries if isinstance(each, Row)]
    info, placed = DebugInfo(dialect="mads"), []
    if finder.image:
        add_origins(entries, finder)
        name = _output_name(text, entries, finder.image)
        if (output := finder.output(name, is_main=True)) is not None:
            placed = place(rows, output, finder)
            info.statements = list(_statements(placed))
    _add_names(info, rows, placed)
    return info


def _output_name(text: str, entries: Sequence[Row | Heading], image: PurePath) -> str:
    if image.suffix.lower() not in DISCS:
        return image.name
    main = next(each.file for each in entries if isinstance(each, Heading))
    return named[1] if (named := _OUTPUT.match(text)) else f"{main.rpartition('.')[0]}.obx"


def _words(row: Row) -> tuple[str, str, str]:
    """Its label, its mnemonic or directive, and the name after that."""
    match = _STATEMENT.match(row.text)
    return (match[1] or "", match[2].lower(), match[3]) if match else ("", "", "")


def _statements(placed: Sequence[Placed]) -> Iterator[Statement]:
    for row, address, data, segment in placed:
        if row is None or row.is_value:
            yield Statement(address, data, None)
        else:
            word = _words(row)[1]
            is_data = not word or (_DATA.match(word) and not word[3:4].isalnum()) or word[0] == "."
            yield Statement(address, data, row.origin, not is_data, segment)


def _add_names(info: DebugInfo, rows: Sequence[Row], placed: Sequence[Placed]) -> None:
    by_row = {id(each.row): each for each in placed}
    scopes: list[str] = []
    waiting: list[tuple[str, Row]] = []  # labels, until the next bytes say which segment has them
    is_defining = False
    for row in rows:
        label, word, operand = _words(row)
        is_defining = (is_defining or word in _DEFINES) and not word.startswith(_ENDS)
        if word in (*_OPENS, ".array") and not label:
            label = operand
        is_named = label[:1] not in ("", "?") and label != "@"
        if is_named and row.address is not None and not (is_defining or row.is_repeated):
            name = ".".join([*filter(None, scopes), label])
            if row.is_value and word not in (".ds", "") and not _SET_TO_HERE.match(row.text):
                info.constants.setdefault(name, row.address)
            elif row.address <= ADDRESS_BITS:
                waiting.append((name, row))
        if word in _OPENS and not is_defining and row.address is not None:
            scopes.append(label)
        elif word in _CLOSES and not is_defining:
            del scopes[-1:]
        if (own := by_row.get(id(row))) or row is rows[-1]:
            for name, at in waiting:
                address = (
                    own.address
                    if own and (at is row or RUNS_ELSEWHERE.search(at.text))
                    else at.address or 0
                )
                segment = own.segment if own else None
                info.labels.setdefault(name, Label(Location(address), segment, at.origin))
            waiting.clear()
