"""What an RGBDS build gives besides its bytes, for which see cases/rgbds."""

import pytest

import kit
from beamkit_asm.isa import sm83

SECTION = 'SECTION "code", ROM0[0]\n'


@pytest.fixture
def build(assemble):
    """A bar with a space on each side stands for a line break."""
    return lambda text, **options: assemble(
        SECTION + text.replace(" | ", "\n"), machine="gb", **options
    )


def faults(build, source):
    with pytest.raises(kit.AssemblyError) as raised:
        build(source)
    return raised.value.diagnostics


def test_one_build_reports_every_error(build):
    found = faults(build, "jp Nowhere | lod a, 1 | nop | push a | db Nothing")
    assert sorted(fault.origin.line for fault in found) == [2, 3, 5, 6]


def test_an_error_in_a_macro_has_its_chain(build):
    (fault,) = faults(build, r"MACRO m | jp \1 | ENDM | REPT 2 | m Nowhere | ENDR")
    assert fault.origin.line == 3
    assert [link.site.line for link in fault.origin.chain()] == [6, 5]


def test_an_endm_missing_between_macros_is_pointed_out(build):
    warning, _ = faults(build, "MACRO one | nop | MACRO two | nop | ENDM | two")
    assert (warning.origin.line, "no ENDM" in warning.message) == (2, True)


def test_messages(build):
    program = build('PRINTLN "n=", 10 | WARN "odd" | ASSERT WARN, 0 | db 256')
    assert program.printed == "n=$A\n"
    assert [warning.origin.line for warning in program.warnings] == [3, 4, 5]


def test_a_define_is_a_string_constant(build):
    program = build('db LEVEL, "{NAME}", DEF(LEVEL)', defines={"LEVEL": 3, "NAME": "ab"})
    assert program.binary == b"\x03ab\x01"


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_files_as_editors_save_them(assemble, start, ending):
    lines = [b'SECTION "a", ROM0 ; caf\xe9\'s "', b'db "\xa3", \\', b"1 ; don't", b"nop"]
    assert assemble(start + ending.join(lines), machine="gb").binary == b"\xa3\x01\x00"


@pytest.mark.parametrize("operand", [b"\x12\x34", b"\xf0\xff"])
def test_every_disassembly_assembles_back(build, operand):
    assert len(sm83.BY_CODE) == 256 - 11 - 1 + 256  # less the unused opcodes and the prefix
    expected, lines = b"", []
    for code, opcode in sm83.BY_CODE.items():
        data = (code.to_bytes(1 + (code > 0xFF), "big") + operand)[: opcode.size]
        lines.append(sm83.disassemble(len(expected), data))
        expected += data
    assert build("\n".join(lines)).binary == expected


@pytest.mark.parametrize(("place", "bank"), [("ROMX", 2), ("ROMX, BANK[1]", 1)])
def test_the_bank_of_a_load_block_is_its_own_unless_its_holders_is_fixed(build, place, bank):
    program = build(f'SECTION "b", {place} | LOAD "c", WRAMX, BANK[2] | db BANK(@) | ENDL')
    assert program.binary[0x4000] == bank
