"""How each dialect looks, for an editor that must read what the assembler did not run.

That is a skipped branch, a macro that nothing calls, or a folder with no settings. The patterns
are for text whose comments and strings have been blanked. They ignore case, and `^` is any line's.
"""

from typing import NamedTuple

from beamkit_asm.isa import mos6502, sm83


class Surface(NamedTuple):
    suffixes: str  # of files that are most likely in this dialect
    signs: str  # what the other dialects seldom have
    name: str
    word: str  # a name where it is written, as group `name`
    definition: str  # the same, where it is being defined
    opens_scope: str  # up to where the scope's own names begin
    opens_macro: str  # the same. Group `name` is the macro's.
    closes: str  # either, or an `opens_nothing`
    include: str  # in text with its strings. Group `name` is the file's.
    constant: str  # how one is defined
    operations: frozenset[str]  # its mnemonics, and those directives that could be names
    statement_start: str  # all that may come before one of those in a line
    registers: frozenset[str]  # the CPU's
    separator: str = "."  # between a scope and a name in it
    local_mark: str = ""  # starts a name that belongs to the label above it
    outer_label: str = "(?!)"  # such a label
    opens_nothing: str = "(?!)"  # a block whose names are those of the block around it
    macros_are_scopes: bool = True  # or else only their parameters are their own
    parameters: str = "(?!)"  # group `names` lists them, where the index does not have them
    pastes: str = "(?!)"  # makes a name from a macro's argument and other text
    code_in_strings: str = "(?!)"  # in text with its strings. Group `code` may have names.
    exports: str = "(?!)"  # group `names` lists them
    hex_marks: str = "$"


_NAME = r"[A-Z_]\w*"
_6502 = frozenset(name.lower() for name in mos6502.WDC.by_mnemonic)
_6502_REGISTERS = frozenset("axy")

_BEEBASM_NAME = rf"{_NAME}[%$]?"
_BEEBASM_START = r"(?:^|(?<=[:{}]))[ \t]*"
_BEEBASM = Surface(
    suffixes=".6502 .basm .beebasm",
    signs=r"\bEQU[BWSD]\b|^[ \t]*(?:GUARD|SKIP|SAVE|PUTFILE|CLEAR)[ \t]|[ \t#=]&[\dA-F]{2,4}\b",
    name=_BEEBASM_NAME,
    word=rf"(?<![\w&$])(?P<name>{_BEEBASM_NAME})",
    definition=rf"{_BEEBASM_START}(?:\.|(?={_BEEBASM_NAME}[ \t]*=))(?P<name>{_BEEBASM_NAME})",
    opens_scope=rf"\{{|\bFOR\b(?=[ \t]+{_BEEBASM_NAME}[ \t]*,)",
    opens_macro=rf"{_BEEBASM_START}MACRO[ \t]+(?P<name>{_BEEBASM_NAME})",
    closes=rf"\}}|{_BEEBASM_START}(?:NEXT|ENDMACRO)\b(?![ \t]*=)",
    include=r'\bINCLUDE[ \t]*"(?P<name>[^"\n]+)"',
    constant="{} = &{:04X}",
    operations=_6502.union(
        "align asm assert clear copyblock cpu elif else endif endmacro equb equd equs equw error "
        "for guard if incbin include macro mapchar next org print putbasic putfile puttext "
        "randomize save skip skipto".split()
    ),
    statement_start=rf"{_BEEBASM_START}(?:\.[*^]?{_BEEBASM_NAME}[ \t]+)*",
    registers=_6502_REGISTERS,
    parameters=r"\bMACRO[ \t]+\w+(?P<names>[^:\n]*)",
    code_in_strings=r'\b(?:EVAL\(|ASM\b)[ \t]*"(?P<code>[^"\n]*)"',
    hex_marks="&$",
)

_CA65_NAME = rf"(?:@\w+|{_NAME})"
_CA65 = Surface(
    suffixes=".s .ca65",
    signs=r"\.(?:segment|endproc|import\w*|export\w*|global\w*|res|setcpu|endmacro|include|org)\b",
    name=_CA65_NAME,
    word=rf"(?<![\w$.@])(?P<name>{_CA65_NAME})",
    definition=(
        rf"^[ \t]*(?:\.(?:proc|scope|struct|union|enum|define)[ \t]+"
        rf"|(?={_CA65_NAME}[ \t]*(?::(?![:+-])|=|\.set\b)))(?P<name>{_CA65_NAME})"
    ),
    opens_scope=rf"\.(?:proc|scope)\b(?:[ \t]+{_NAME})?|\.(?:struct|union|enum)[ \t]+{_NAME}",
    opens_macro=rf"\.mac(?:ro)?[ \t]+(?P<name>{_NAME})",
    closes=r"\.end(?:proc|scope|struct|union|enum|macro|mac)\b",
    include=r'\.include[ \t]*"(?P<name>[^"\n]+)"',
    constant="{} = ${:04X}",
    operations=_6502,
    statement_start=rf"^[ \t]*(?:{_CA65_NAME}?:[ \t]*)?",
    registers=_6502_REGISTERS,
    separator="::",
    local_mark="@",
    outer_label=rf"^[ \t]*(?:\.proc\b|{_NAME}[ \t]*(?::(?![:+-])|=))",
    opens_nothing=r"\.(?:struct|union|enum)\b",
    macros_are_scopes=False,
    parameters=r"\.(?:mac(?:ro)?[ \t]+\w+|local\b)(?P<names>.*)",
    pastes=r"\.ident\b",
    code_in_strings=r'\.ident[ \t]*\([ \t]*"(?P<code>[^"\n]*)"',
    exports=r"\.(?:export|global)(?:zp)?\b(?P<names>[^=:\n]*)",
)

_MADS_NAME = r"[A-Z_?@][\w?@]*"
_MADS = Surface(
    suffixes=".m65 .asx .mads",
    signs=(
        r"[ \t](?:dta|icl|ins|m[vw][axy]|adw|sbw|inw|run|ini|opt)[ \t]|\.end[plm]\b"
        r"|^[ \t]+org[ \t]+\$|^[ \t]*\*[ \t]*=|^\w+[ \t]+equ[ \t]+\$[\dA-E]"
    ),
    name=_MADS_NAME,
    word=rf"(?<![\w$?@])(?<![^\w?@]\.)(?<!^\.)(?P<name>{_MADS_NAME})",
    definition=(
        rf"^(?:[ \t]*\.(?:proc|local|struct|enum|array|def|var|zpvar)[ \t]+"
        rf"|[ \t]+(?={_MADS_NAME}(?::\s|[ \t]*=))|)(?P<name>{_MADS_NAME})"
    ),
    opens_scope=rf"\.(?:proc|local|struct|enum)\b(?:[ \t]+{_MADS_NAME})?",
    opens_macro=(
        rf"^(?:[ \t]*\.macro[ \t]+|(?={_MADS_NAME}:?[ \t]+\.macro\b))(?P<name>{_MADS_NAME})"
    ),
    closes=r"\.(?:end[plsem]|[plsem]end|end(?:proc|local|macro))\b",
    include=r"""(?:\bicl|\.include)[ \t]*["'](?P<name>[^"'\n]+)["']""",
    constant="{} = ${:04X}",
    operations=_6502.union(
        "adb add adw cpb cpw dew dta end equ icl ini ins inw jcc jcs jeq jmi jne jpl mva mvx mvy "
        "mwa mwx mwy opt org rcc rcs req rmi rne rpl run sbb sbw scc scs seq smi sne spl "
        "sub".split()
    ),
    statement_start=rf"(?:^(?:{_MADS_NAME}:?|:\d+)?[ \t]+(?::\d+[ \t]+)?|(?<=\w):|\\[ \t]*)",
    registers=_6502_REGISTERS,
    parameters=rf"(?:^{_MADS_NAME}[ \t]+\.macro|\.macro[ \t]+{_MADS_NAME})(?P<names>.*)",
    pastes=r"\w(?::|%%)\d|\w%%\w|(?::|%%)\d+[A-Z_.]",
    code_in_strings=r'"(?P<code>[\w?@.#<>+-]*)"',
)

_RGBDS_NAME = r"[A-Z_][\w#$@]*"
_RGBDS = Surface(
    suffixes=".z80 .sm83 .gbasm .gbz80",
    signs=r"^[ \t]*(?:ldh?|jr|call|push|pop|SECTION|DEF)[ \t]|\bENDC\b",
    name=_RGBDS_NAME,
    word=rf"(?<![\w$@\\}}])(?<!\w#)(?P<name>(?>{_RGBDS_NAME}))(?!\\[@\d<]|\{{)",
    definition=(
        rf"^[ \t]*(?:(?:EXPORT[ \t]+)?(?:RE)?DEF[ \t]+|\.|(?={_RGBDS_NAME}:))"
        rf"(?P<name>{_RGBDS_NAME})"
    ),
    opens_scope="(?!)",
    opens_macro=rf"^[ \t]*MACRO\??[ \t]+(?P<name>{_RGBDS_NAME})",
    closes=r"\bENDM\b",
    include=r'\bINCLUDE\??[ \t]*"(?P<name>[^"\n]+)"',
    constant="DEF {} EQU ${:04X}",
    operations=sm83.MNEMONICS,
    statement_start=r"^[ \t]*(?:[\w.#$@]*::?[ \t]*|\.[\w#$@]+[ \t]+)?",
    registers=frozenset("a b c d e h l af bc de hl sp hli hld z nz nc".split()),
    local_mark=".",
    outer_label=rf"^[ \t]*{_RGBDS_NAME}:",
    macros_are_scopes=False,
    pastes=r"[\w.}]\\[\d<]|\\\d[\w.{]|>\w|\w\{|\}\w",
    code_in_strings=r'(?:\bEQUS[ \t]+"(?=(?:\\.|[^"\\\n])*")|\{)(?P<code>(?:\\.|[^"\\\n}])*)',
    exports=rf"(?:\bEXPORT\b(?:[ \t]+DEF\b)?|^(?={_RGBDS_NAME}::))(?P<names>[\w#$@]+|[\w, \t]*)",
)

SURFACES = {"beebasm": _BEEBASM, "ca65": _CA65, "mads": _MADS, "rgbds": _RGBDS}
