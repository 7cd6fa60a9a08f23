"""What RGBDS source means. Expected bytes are from Pan Docs and by hand, and rgbasm 1.0 agrees."""

import pytest

import kit
from beamkit_asm.isa import sm83

SECTION = 'SECTION "code", ROM0[0]\n'

# A bar with a space on each side stands for a line break.
CASES = {
    "UTF-8 in words and widths": ('dw "é" | db STRFMT("%3s", "é")', "C3FF A9FF 20C3A9"),
    "a comment in an argument": (r'MACRO m | db "\1" | ENDM | m/**/1/* x */+2', "312B32"),
    "operands": (
        "ld b, c | ld d, [hl] | ld e, 5 | ld sp, $1234 | ld [$C000], sp | ld hl, sp - 2 | push af",
        "41 56 1E05 313412 0800C0 F8FE F5",
    ),
    "other spellings": (
        "ld a, [hli] | ldd [hl], a | ld a, [$FF00+c] | CP 3 | cp a, 3 | ld a, HIGH(de) | stop",
        "2A 32 F2 FE03 FE03 7A 1000",
    ),
    "ld is never made ldh": (
        "ld a, [$FF44] | ld [$FF80], a | ld a, [Later] | ldh a, [$FF44] | DEF Later EQU $FF01",
        "FA44FF EA80FF FA01FF F044",
    ),
    "fields of an opcode": ("bit 7, h | res N, [hl] | rst $38 | DEF N EQU 1", "CB7C CB8E FF"),
    "conditions": ("jr c, @ | ret !z | call nc, 0 :: nop", "38FE C0 D40000 00"),
    "local labels": ("One: | .x jr .x | Two: nop | .x: dw .x, One.x", "18FE 00 0300 0000"),
    "anonymous labels": (": nop | : jr :-- | jr :- | jr :+ | nop | :", "00 18FD 18FC 1801 00"),
    "a register's name after a hash": ("nop | #b: jp #b", "00 C30100"),
    "data": ("db -1, 'A' | dw $1234, @ | dl 1 | ds 3, 7, 8", "FF41 3412 0400 01000000 070807"),
    "literals": ("db %1010_0101, &17, 0x1f, 0b11, 0o7, 1_0", "A5 0F 1F 03 07 0A"),
    "graphics": ("dw `01230123 | OPT g.xXO | dw `OOOO..xX", "5533 F2F1"),
    "precedence": ("db 2+3*4, 1<<2+1, 1 + 2 & 4, -2**2, 1 || 0 && 0", "0E 05 01 FC 01"),
    "division rounds down": ("db -7 / 2, -7 % 2, -8 >> 1, -1 >>> 28", "FC 01 FC 0F"),
    "integer functions": ("db HIGH($1234), LOW($1234), BITWIDTH(9), TZCOUNT(8)", "12 34 04 03"),
    "fixed point": (
        "dl 1.5, MUL(1.5, 3.0), DIV(1.0, 4.0), SIN(0.25), ROUND(-2.5) | dw 1.5q8",
        "00800100 00800400 00400000 00000100 0000FDFF 8001",
    ),
    "variables": ("DEF x = 1 | DEF x += 2 | DEF k EQU x | REDEF k EQU 9 | db x, k", "03 09"),
    "offsets": ("RSSET 2 | DEF p RB 3 | DEF q RW | DEF r RL 2 | db p, q, r, _RS", "02 05 07 0F"),
    "string constants": (
        'DEF r EQUS "hl" | DEF two EQUS "nop\\ndi" | inc r | two | PURGE r | db DEF(r)',
        "23 00F3 00",
    ),
    "interpolation": (
        'DEF n = 26 | DEF v{d:n} EQU 1 | db v26, "{n}{03d:n}{x:n}"',
        "01 243141 303236 3161",
    ),
    "string functions": (
        'db STRLEN("é"), STRUPR("a") ++ "b", STRSLICE("abc", 1, -1), STRFIND("abc", "c")'
        ' | db STRRPL("aa", "a", "z"), STRFMT("%02X", 10), STRCMP("a", "b")',
        "01 4162 62 02 7A7A 3041 FF",
    ),
    "functions that count from 1": (
        'db STRSUB("abcd", 2, 2), STRSUB("abcd", -1), CHARSUB("abc", 3), STRIN("ab", "b")',
        "6263 64 63 02",
    ),
    "strings": (r'db "a;\"\n", #"\n" ; ' + "it's \"", "613B220A 5C6E"),
    "character maps": (
        'CHARMAP "<", 1 | CHARMAP "<END>", 2, 3 | CHARMAP \'é\', 4 | db "<<END>éz", \'é\''
        ' | PUSHC | NEWCHARMAP other | db "<" | POPC | db CHARLEN("<END>")',
        "01 0203 04 7A 04 3C 01",
    ),
    "arguments": (
        r'MACRO m | db \2, \1, _NARG, \<-1> | ENDM | m STRCMP("a", "a"), "," | Here: m 1\,2, 3',
        "2C 00 02 2C 03 0102 02 03",
    ),
    "shift": (r"MACRO m | REPT _NARG | db \1 * 2 | SHIFT | ENDR | ENDM | m 1, \ | 2+1", "02 04"),
    "all the arguments": (r"MACRO m | SHIFT | db \# | ENDM | m 1, 2, 3", "02 03"),
    "unique labels": (r"MACRO m | .x\@ dw .x\@ | ENDM | Top: m | m", "0000 0200"),
    "recursion": (r"MACRO m | IF \1 | db \1 | m \1-1 | ENDC | ENDM | m 3", "03 02 01"),
    "for": ("FOR i, 2 | FOR j, 5, 0, -3 | db i*16+j | ENDR | ENDR | db i", "05 02 15 12 02"),
    "break": ("FOR i, 9 | IF i == 2 | BREAK | ENDC | db i | ENDR", "00 01"),
    "if": ("IF 0 | ?! ( | ELIF 1 | db 2 | ELIF 1 | db 3 | ELSE | db 4 | ENDC", "02"),
    "block comments": ("db /* x */ 1 | /* a | b */ db 2", "01 02"),
    "padding": ("OPT p10 | ds 1 | PUSHO p$FF | ds 1 | POPO | db", "0A FF 0A"),
    "files": ('INCBIN "four.bin", 1, 2 | INCLUDE "one.inc" | INCBIN "four.bin", 3', "0203 76 04"),
    "true assertions": ("ASSERT End == 1 | STATIC_ASSERT 1 | nop | End:", "00"),
}

# The source; the line of the fault, counted from the source's own first; part of the message.
MISTAKES = [
    ("Main: jp Mian", 1, "'Mian' is not defined; did you mean 'Main'?"),
    ("Main", 1, "a label needs a colon"),
    ("Top: ds 200 | jr Top", 2, "by 74 bytes"),
    ("jr On | ds 128 | On:", 1, "by 1 byte"),
    ("ld bc, de", 1, "no instruction 'ld bc, de'"),
    ("ld a, (hl)", 1, "'hl' is a register"),
    ("DEF c EQU 5", 1, "'c' is a register"),
    ("b: nop", 1, "'b' is a register"),
    ("ldh a, [$44]", 1, "from $FF00 to $FFFF"),
    ("bit 8, a", 1, "from 0 to 7"),
    ("db 'ab'", 1, "one character"),
    ('db "ab', 1, "no closing quote"),
    ("db 1 / (End - 1) | End:", 1, "division by zero"),
    ("ds Later | Later:", 1, "not defined above"),
    ("X: | X:", 2, "already defined, at main.asm:2"),
    ("MACRO m | nop", 1, "no ENDM"),
    ("MACRO | ENDM", 1, "MACRO takes 1 argument"),
    ("REPT 2 | nop", 1, "no ENDR"),
    ("IF 1 | nop", 1, "no ENDC"),
    ("IF 0 | ELSE IF 0 | nop | ENDC", 2, "ELSE IF is written ELIF"),
    ("IF 1 | ELSE nop | ENDC", 2, "alone on its line"),
    ("IF 0 | ELSE | ELIF 1 | ENDC", 3, "follows an ELSE"),
    ("IF 1 | ENDC nop", 2, "alone on its line"),
    ("REPT 1 | ENDR nop", 2, "alone on its line"),
    (r"MACRO m | db \2 | ENDM | m 1", 2, "no argument 2"),
    ("MACRO m | m | ENDM | m", 2, "256 deep"),
    ('DEF x EQUS "x" | x', 2, "64 deep"),
    ('INCLUDE "absent.inc"', 1, "cannot read 'absent.inc'"),
    ('INCBIN "absent.bin"', 1, "cannot read 'absent.bin'"),
    ('ASSERT End == 9, "too short" | End:', 1, "too short"),
    ('FAIL "stop here"', 1, "stop here"),
    ("nop | \f", 2, "unexpected character U+000C"),
    ("dl 1.999999", 1, "write 2.0"),
    ("OPT p256", 1, "from 0 to 255"),
    ("COUNT SET 1", 1, "write DEF COUNT = 1"),
    ("COUNT: EQU 1", 1, "write DEF name EQU 1"),
    ("old: MACRO", 1, "write MACRO name"),
    ("call [[ ret ]]", 1, "fragment literals are not supported"),
]


@pytest.fixture
def build(assemble, save):
    save("four.bin", bytes([1, 2, 3, 4]))
    save("one.inc", "halt")
    return lambda text, **options: assemble(
        SECTION + text.replace(" | ", "\n"), machine="gb", **options
    )


def faults(build, source):
    with pytest.raises(kit.AssemblyError) as raised:
        build(source)
    return raised.value.diagnostics


@pytest.mark.parametrize(("source", "expected"), CASES.values(), ids=CASES)
def test_bytes(build, source, expected):
    program = build(source)
    assert program.binary == bytes.fromhex(expected)
    assert not program.warnings


@pytest.mark.parametrize(("source", "line", "message"), MISTAKES)
def test_a_mistake_is_one_error_at_its_line(build, source, line, message):
    (fault,) = faults(build, source)
    assert (fault.origin.file, fault.origin.line - 1) == ("main.asm", line)
    assert message in fault.message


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
