"""The symbols that a file starts with."""

import time
from collections.abc import Mapping

from beamkit_asm.dialects import Define
from beamkit_asm.dialects.rgbds.linker import Symbol, SymbolTable
from beamkit_asm.dialects.rgbds.strings import bytes_of

VERSION = {"__RGBDS_MAJOR__": 1, "__RGBDS_MINOR__": 0, "__RGBDS_PATCH__": 3}
_UTC_FIELDS = "YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"


def numbers() -> SymbolTable:
    fields = zip(_UTC_FIELDS, time.gmtime(), strict=False)
    constants = VERSION | {f"__UTC_{name}__": value for name, value in fields}
    symbols = {name: Symbol(value, None) for name, value in constants.items()}
    return symbols | {"_RS": Symbol(0, None, is_variable=True)}


def strings(defines: Mapping[str, Define]) -> dict[str, bytes]:
    """As with rgbasm's -D, a define is a string constant."""
    return {name: bytes_of(_define_text(value)) for name, value in defines.items()} | {
        "__RGBDS_VERSION__": b"v%d.%d.%d" % tuple(VERSION.values()),
        "__DATE__": time.strftime('"%d %B %Y"').encode(),
        "__TIME__": time.strftime('"%H:%M:%S"').encode(),
        "__ISO_8601_UTC__": time.strftime('"%Y-%m-%dT%H:%M:%SZ"', time.gmtime()).encode(),
        "__ISO_8601_LOCAL__": time.strftime('"%Y-%m-%dT%H:%M:%S%z"').encode(),
    }


def _define_text(value: Define) -> str:
    if isinstance(value, str):
        return value
    return str(int(value) if float(value).is_integer() else value)
