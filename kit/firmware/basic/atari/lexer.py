"""Finds the words in a tokenised statement, which starts with the offset of the next."""

from collections.abc import Iterator

from beamkit_asm.formats import atari_basic, atari_numbers
from beamkit_asm.formats.atari_basic import (
    BAD_STATEMENT,
    FIRST_FUNCTION,
    FIRST_VARIABLE,
    OPERATORS,
    STATEMENTS,
)
from kit.firmware.basic.compiler import Word, terminals

_STATEMENTS = terminals(
    plain="DIM FOR GET IF INPUT LET LOCATE NEXT NOTE ON PRINT READ STATUS",
    COMMAND="""CLR COLOR CONT DEG DRAWTO END ENTER GRAPHICS LOAD NEW PLOT POKE POP POSITION RAD
        RESTORE RETURN RUN SETCOLOR SOUND STOP TRAP""",
    CHANNEL_COMMAND="CLOSE OPEN POINT PUT XIO",
    _REMARK="REM DATA",
)
_OPERATORS = terminals(plain="TO STEP THEN", NOT="NOT", _END_OF_STATEMENT="EOL")
_SYNONYMS = {"?": "PRINT", "COM": "DIM", "GO_TO": "GOTO"}
# Turbo-BASIC XL's, which follow Atari's own. They are here only to be named.
_TURBO_STATEMENTS = """DPOKE MOVE -MOVE *F REPEAT UNTIL WHILE WEND ELSE ENDIF BPUT BGET FILLTO DO
    LOOP EXIT DIR LOCK UNLOCK RENAME DELETE PAUSE TIME$= PROC EXEC ENDPROC FCOLOR *L -- RENUM DEL
    DUMP TRACE TEXT BLOAD BRUN GO# # *B PAINT CLS DSOUND CIRCLE %PUT %GET""".split()
_TURBO_OPERATORS = """DPEEK & ! INSTR INKEY$ EXOR HEX$ DEC DIV FRAC TIME$ TIME MOD EXEC RND RAND
    TRUNC %0 %1 %2 %3 GO# UINSTR ERR ERL""".split()


def words(text: bytes) -> Iterator[Word]:
    token = text[1] if len(text) > 1 else BAD_STATEMENT
    if token >= atari_basic.IMPLIED_LET:
        terminal = {atari_basic.IMPLIED_LET: "_LET", BAD_STATEMENT: "UNKNOWN"}
        yield Word(
            terminal.get(token, "MISSING"), _extension(token, _TURBO_STATEMENTS, BAD_STATEMENT), 1
        )
    else:
        name = _SYNONYMS.get(STATEMENTS[token], STATEMENTS[token])
        yield Word(_STATEMENTS.get(name, "MISSING"), name, 1)
    if token > 1:  # tokens 0 and 1 are REM and DATA, which have only text
        yield from operands(text, 2)


def operands(text: bytes, start: int) -> Iterator[Word]:
    terminal = ""
    while start < len(text):
        terminal, value, length = _word(text[start:], terminal)
        yield Word(terminal, start + 2 if terminal == "LITERAL_ADDRESS" else value, start)
        start += length


def _word(text: bytes, previous: str) -> tuple[str, object, int]:
    """A variable is named by its number."""
    token, following = text[:2].ljust(2, b"\0")
    if token >= FIRST_VARIABLE:
        has_bracket = OPERATORS.get(following) == "("
        return "ARRAY" if has_bracket else "NAME", str(token - FIRST_VARIABLE), 1 + has_bracket
    if token == atari_basic.NUMBER:
        data = text[1:][: atari_numbers.SIZE].ljust(atari_numbers.SIZE, b"\0")
        return "NUMBER", float(atari_numbers.unpack(data)), 1 + atari_numbers.SIZE
    if token == atari_basic.STRING:
        terminal = "LITERAL_ADDRESS" if previous == "_ADR" else "STRING"
        return terminal, text[2 : 2 + following], 2 + following
    name = OPERATORS.get(token)
    if name is None:
        return "MISSING", _extension(token, _TURBO_OPERATORS, max(OPERATORS)), 1
    if token >= FIRST_FUNCTION:
        return "_ADR" if name == "ADR" else "FUNCTION", name, 2
    return _OPERATORS.get(name, "UNKNOWN"), name, 1


def _extension(token: int, names: list[str], last_own: int) -> str:
    name = dict(enumerate(names, last_own + 1)).get(token)
    return f"Turbo-BASIC XL's {name}" if name else f"the token ${token:02X}, of another BASIC"
