"""White space and control characters that editors leave, and that no dialect expects."""

import re
from contextlib import suppress

import pytest

import kit

# A bar starts a line. Each makes the bytes A9 02.
SOURCES = {
    "beebasm": "MACRO m a|LDA #a|ENDMACRO|IF 1|.on m 2|ENDIF",
    "ca65": ".macro m p|lda #p|.endmacro|.if 1|on: m 2|.endif",
    "mads": " org 0| .macro m| lda #:1| .endm| .if 1|on m 2| .endif",
    "rgbds": 'SECTION "a", ROM0|MACRO m|db $A9, \\1|ENDM|IF 1|on: m 2|ENDC',
}


@pytest.mark.parametrize("dialect", SOURCES)
@pytest.mark.parametrize("character", "\f\x1a\0\xa0\u2028")
def test_one_changes_no_byte_or_is_an_error(assemble, dialect, character):
    source = SOURCES[dialect].replace("|", "\n") + "\n"
    for gap in re.finditer(r"\s", source):
        for odd in [character] if gap[0] == " " else [f"\n{character}\n", f"{character}\n"]:
            text = source[: gap.start()] + odd + source[gap.end() :]
            with suppress(kit.KitError):
                machine = "sm83" if dialect == "rgbds" else "6502"
                program = assemble(text.encode(), dialect=dialect, machine=machine)
                assert program.binary == b"\xa9\2", text
