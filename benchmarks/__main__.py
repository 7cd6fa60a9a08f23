import sys

from benchmarks import (
    annotations,
    assembler,
    atari,
    bbc,
    calls,
    cpu,
    editor,
    electron,
    game_boy,
    live,
    loop,
    questions,
    replay,
    report,
    slack,
    sound,
    sweep,
    x16,
)

GROUPS = {
    "cpu": cpu,
    "bbc": bbc,
    "electron": electron,
    "gb": game_boy,
    "x16": x16,
    "atari": atari,
    "loop": loop,
    "live": live,
    "replay": replay,
    "report": report,
    "calls": calls,
    "questions": questions,
    "slack": slack,
    "sound": sound,
    "sweep": sweep,
    "assembler": assembler,
    "annotations": annotations,
    "editor": editor,
}

if unknown := set(sys.argv[1:]) - GROUPS.keys():
    sys.exit(f"there is no benchmark {min(unknown)}; they are: {' '.join(GROUPS)}")
for name in sys.argv[1:] or GROUPS:
    for result in GROUPS[name].results():
        print(result, flush=True)
