"""The most that a build takes, in any dialect. Each is far above real projects."""

MAX_FILE_BYTES = 1 << 25  # of any one file that a build reads
MAX_LINE = 1 << 16  # characters, before or after substitution
MAX_NESTING = 256  # of macros, includes, loops and scopes
MAX_EXPRESSION_DEPTH = 200  # of operators and brackets in one expression
MAX_ITERATIONS = 500_000  # of loops and macros in one pass
MAX_STRING = 0xFFFF
MAX_OUTPUT = 1 << 24  # bytes
MAX_ERRORS = 1000
MAX_CALL_TREE = 100_000  # the macro calls that one call leads to, with no loop between
MAX_OPEN_LOOP = 100_000  # passes of a loop that only a way out of it could end
MAX_INCLUDES = 20_000  # times that one source reads another file
MAX_EXPANSION = 1 << 26  # characters that one source reads, makes and prints
MAX_SECTIONS = 20_000
