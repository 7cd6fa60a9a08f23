"""Keeps outputs from replacing the files that people write. Old outputs may be replaced.

Source may have any name, and a build reads only some of it, so contents count as well as names.
"""

import hashlib
import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from beamkit_asm.formats import labels
from kit.errors import UsageError
from kit.paths import cache_file, real_path
from kit.project.atomic_write import Contents

SOURCE_SUFFIXES = frozenset(  # with those of tests, what they expect, and settings
    ".asm .s .6502 .a65 .asx .inc .z80 .sm83 .bas .link .cfg .py .png .wav .toml .ini".split()
)
IMAGE_SUFFIXES = frozenset(".bin .ssd .dsd .xex .obx .gb .gbc .cgb .prg".split())
LISTING_SUFFIXES = frozenset(".lst .sym .lbl .vs".split())  # which includes sometimes have too
OUTPUT_SUFFIXES = IMAGE_SUFFIXES | LISTING_SUFFIXES | set(".sav .png .gif .wav .html .htm".split())
VERSION_CONTROL = frozenset((".git", ".hg", ".svn"))
PROTECTED = (
    "looks like source, a test or settings, and will not be overwritten. "
    "If it is an old output, delete it"
)

_NOT_IN_TEXT = re.compile(rb"[^\t-\r -~]")
_STATEMENT = re.compile(
    rb"(?im)^[ \t]*(?:(?:def[ \t]+)?[a-z_][\w.]*:?[ \t]*(?:=|equs?\b)"
    rb"|\.?(?:macro|include|icl|org|section|equ[bsw]|byte|dta|db|lda?|rts)\b)"
)
_SAME_OPENING = 40  # bytes, which hold a listing's headings


def check_not_input(path: Path, inputs: Sequence[Path]) -> None:
    """Names are not compared, since some file systems take MAIN.ASM for main.asm."""
    status = path.stat()
    for each in inputs:
        with suppress(OSError):  # it may have gone since the build
            if os.path.samestat(status, each.stat()):
                raise UsageError(f"{path} is an input to the build, and will not be overwritten")


def check_replaceable(path: Path, data: Contents, inputs: Sequence[Path]) -> None:
    target = real_path(path)
    if VERSION_CONTROL.intersection(map(str.lower, target.parts)):
        raise UsageError(f"{path} belongs to version control, and will not be written")
    if not target.exists():
        return
    if not target.is_file():
        raise UsageError(f"{path} is not a plain file, and will not be replaced")
    check_not_input(path, inputs)
    # A link's name says nothing of what it leads to.
    suffixes = OUTPUT_SUFFIXES & {path.suffix.lower()}
    if is_protected(target, data if isinstance(data, bytes) else b"", suffixes):
        raise UsageError(f"{path} {PROTECTED}")


def is_protected(path: Path, data: bytes, output_suffixes: Collection[str]) -> bool:
    """Whether `data` may not replace an existing file. `path` has no links in it."""
    if (suffix := path.suffix.lower()) in output_suffixes:
        return suffix in LISTING_SUFFIXES and bool(_STATEMENT.search(path.read_bytes()))
    old = path.read_bytes()
    if old == data or _is_remembered(path, old):
        return False
    return _is_named_as_source(path) or (_is_text(old) and not _are_alike(old, data))


def remember(path: Path, data: bytes) -> None:
    """Records an output that looks like source, such as !BOOT, so that it may be replaced."""
    if path.suffix.lower() not in IMAGE_SUFFIXES and (_is_named_as_source(path) or _is_text(data)):
        with suppress(OSError, RuntimeError):  # there may be no home folder
            _record(path).parent.mkdir(parents=True, exist_ok=True)
            _record(path).write_text(_digest(data))


def _is_remembered(path: Path, contents: bytes) -> bool:
    with suppress(OSError, RuntimeError):
        return _record(path).read_bytes() == _digest(contents).encode()
    return False


def _is_named_as_source(path: Path) -> bool:
    return path.suffix.lower() in SOURCE_SUFFIXES or path.name.startswith(".")


def _is_text(contents: bytes) -> bool:
    """8-bit source has graphics characters in its strings, and a comment may be in any script."""
    if contents.startswith((b"\xff\xfe", b"\xfe\xff")):  # UTF-16
        contents = contents[2:].replace(b"\0", b"")
    with suppress(UnicodeDecodeError):
        contents = contents.decode().encode("ascii", errors="replace")
    return 5 * len(_NOT_IN_TEXT.findall(contents)) < len(contents)


def _are_alike(old: bytes, new: bytes) -> bool:
    return old[:_SAME_OPENING] == new[:_SAME_OPENING] or _is_label_file(old)


def _is_label_file(contents: bytes) -> bool:
    lines = contents.decode(errors="replace").splitlines()
    rows = [line for line in lines if not line.startswith(";")]
    return bool(rows) and all(row == "[{}]" or labels.read(row) for row in rows)


def _record(path: Path) -> Path:
    return cache_file("outputs", path)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
