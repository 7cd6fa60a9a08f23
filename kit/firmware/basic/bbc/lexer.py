"""Finds the words in a tokenised line."""

import re
from collections.abc import Iterator

from beamkit_asm.formats import bbc_basic
from kit.firmware.basic.compiler import Word, terminals
from kit.firmware.basic.functions import NUMBER, number_in

TERMINALS = terminals(
    plain="""DIM ERROR FOR IF INPUT LET LINE LOCAL NEXT OFF ON PRINT READ REPEAT SPC STEP THEN TO
        VDU""",
    COMMAND="""CALL CHAIN CLEAR CLG CLS COLOUR DRAW END ENDPROC ENVELOPE GCOL LOAD MODE MOVE NEW OLD
        OSCLI PLOT REPORT RESTORE RETURN RUN SAVE SOUND STOP UNTIL WIDTH""",
    PREFIX="""ABS ACS ADVAL ASC ASN ATN CHR$ COS DEG EVAL EXP INKEY INKEY$ INT LEN LN LOG NOT OPENIN
        OPENOUT OPENUP RAD SGN SIN SQR TAN USR VAL""",
    CONSTANT="COUNT ERL ERR FALSE GET GET$ HIMEM LOMEM PAGE PI POS RND TIME TRUE VPOS",
    FUNCTION="INSTR( LEFT$( MID$( POINT( RIGHT$( STRING$(",
    CHANNEL_COMMAND="BPUT CLOSE",
    CHANNEL_FUNCTION="BGET EOF EXT PTR",
    OR="EOR",
    MULTIPLY="DIV MOD",
    INDIRECT="? !",
    DOLLAR="$",
    _END_OF_STATEMENT="ELSE",
    _TAB="TAB(",
    _STR="STR$",
    _TILDE="~",
    _QUOTE="'",
    _BAR="|",
    _BRACKET="[",
)
KEYWORDS = {token: name for name, token in bbc_basic.TOKENS.items()}
SETTINGS = {
    bbc_basic.TOKENS[name] + bbc_basic.ASSIGNMENT_OFFSET: name
    for name in bbc_basic.PSEUDO_VARIABLES
}
STRING = rb'"((?:[^"]|"")*)"'

_WORD = re.compile(
    rb"""(?sx)\ *(?:
    (?P<name>@%%|[A-Z_-z][0-9A-Z_-z]*[%%$]?\(?) | (?P<number>%sE?) | &(?P<hexadecimal>[0-9A-F]+)
    | (?P<string>%s) | (?P<definition>[\xa4\xf2][0-9@-Z_-z]+) | \x8d(?P<line>...)
    | (?P<clock>[\x91\xd1]\$(?![0-9A-Z_-z&(]))
    | (?P<top>\xb8P) | (?P<random>\xb3\() | (?P<other><=|>=|<>|[^ ]))"""
    % (NUMBER, STRING)
)


def words(text: bytes) -> Iterator[Word]:
    if text.startswith(b"*"):
        yield Word("STAR", text, 0)
        return
    previous = ""
    for match in _WORD.finditer(text):
        kind = str(match.lastgroup)
        terminal, value = _meaning(kind, match[kind])
        if terminal == "INDIRECT" and match[0].startswith(b" "):
            terminal = "SPACED_INDIRECT"  # which cannot join the variable before it
        if kind == "top" and previous in ("NAME", "NUMBER", "_CLOSE", "CONSTANT"):
            yield Word("_TO", None, match.start())  # as in FOR I=0TOP%
            after = match.end() - 1
            yield from (each._replace(start=each.start + after) for each in words(text[after:]))
            return
        yield Word(terminal, value, match.start())
        previous = terminal


def _meaning(kind: str, text: bytes) -> tuple[str, object]:
    match kind:
        case "name":
            return "ARRAY" if text.endswith(b"(") else "NAME", text.decode()
        case "number":
            return "NUMBER", number_in(text)
        case "hexadecimal":
            return "NUMBER", signed(int(text, 16))
        case "string":
            return "STRING", text[1:-1].replace(b'""', b'"')
        case "definition":
            return KEYWORDS[text[0]], text
        case "line":
            return "LINE_NUMBER", line_number(text)
        case "clock":
            return "SETTING" if text[0] in SETTINGS else "CONSTANT", "TIME$"
        case "top":
            return "CONSTANT", "TOP"
        case "random":
            return "FUNCTION", "RND"
    if name := SETTINGS.get(text[0]):
        return "_PTR" if name == "PTR" else "SETTING", name
    word = KEYWORDS.get(text[0]) or text.decode("latin-1")
    is_keyword = text[0] in KEYWORDS and word not in ("DATA", "DEF", "FN", "PROC", "REM")
    return TERMINALS.get(word, "MISSING" if is_keyword else "UNKNOWN"), word


def signed(number: int) -> int:
    return (number + (1 << 31) & 0xFFFFFFFF) - (1 << 31)


def line_number(code: bytes) -> int:
    top_bits = code[0] ^ 0x54
    return (top_bits << 2 & 0xC0 | code[1] & 0x3F) | (top_bits << 4 & 0xC0 | code[2] & 0x3F) << 8


def spelt_out(text: bytes) -> bytes:
    return b"".join(KEYWORDS.get(byte, chr(byte)).encode("latin-1") for byte in text)
