"""Divides a program between the two processors of a BBC Micro, as its disc does.

The filing system loads a file into the host if its address is &FFFFxxxx, and otherwise into the
parasite. So a run of bytes belongs to whichever has a file with those bytes.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from beamkit_asm import checks, hardware
from beamkit_asm.annotations import Annotations
from beamkit_asm.isa.mos6502 import NMOS, WDC
from beamkit_asm.overlays import Run
from beamkit_asm.piece import Piece
from beamkit_asm.program import Program, SavedFile
from beamkit_asm.source import Origin

HOST, PARASITE = PROCESSORS = "host", "parasite"
SAMPLE_LENGTH, MOST_SAMPLES = 16, 256

Owners = frozenset[str]  # processors. If it is empty, the owner is not known and both get the run.


def is_for_host(address: int) -> bool:
    """A catalogue keeps only two bits of an address's top half."""
    return address >> 16 & 3 == 3


def divided(program: Program, files: Sequence[SavedFile]) -> Program:
    """Adds the program's `parts`. Raises AssemblyError if a `@cycles` may fail on its processor."""
    owners = owners_of(program, files)
    host, parasite = (
        _without(
            replace(program, instructions=instructions, memory_map=memory_map),
            [run for run, known in owners.items() if known and name not in known],
        )
        for name, instructions, memory_map in [
            (HOST, NMOS, hardware.TUBE_HOST),
            (PARASITE, WDC, hardware.TUBE_PARASITE),
        ]
    )
    warnings = [*program.warnings, *checks.against_cpu(host, "the host")]
    parts = [replace(each, warnings=warnings) for each in (host, parasite)]
    return replace(program, parts=parts, warnings=warnings)


def owners_of(program: Program, files: Sequence[SavedFile]) -> dict[Run, Owners]:
    owners = {run: _by_bytes(run, files) for run in program.overlays.runs}
    by_source = _by_source(program, owners)
    for run in [run for run, known in owners.items() if not known]:
        neighbours = by_source[program.pieces[run.indexes.start].origin.file]
        owners[run] = frozenset(neighbours) if len(neighbours) == 1 else Owners()
    used = _operands(program, owners)
    for run in [run for run, known in owners.items() if not known]:
        owners[run] = Owners(name for name in used if not used[name].isdisjoint(run.addresses))
    return owners


def _by_bytes(run: Run, files: Sequence[SavedFile]) -> Owners:
    """Looks for samples of a run in the files, which may be partly scrambled or be relocated."""
    in_place, anywhere = set(), set()
    for address, sample in _samples(run):
        for file in files:
            name = HOST if is_for_host(file.load) else PARASITE
            offset = address - (file.load & 0xFFFF)
            if offset >= 0 and file.data.startswith(sample, offset):
                in_place.add(name)
            elif len(set(sample)) > SAMPLE_LENGTH // 2 and sample in file.data:
                anywhere.add(name)
    return Owners(in_place or anywhere)


def _samples(run: Run) -> Iterator[tuple[int, bytes]]:
    for offset in range(0, len(run.data), max(SAMPLE_LENGTH, len(run.data) // MOST_SAMPLES)):
        sample = run.data[offset : offset + SAMPLE_LENGTH]
        if len(set(sample)) > min(len(sample), SAMPLE_LENGTH) // 2 and any(sample):
            yield run.addresses.start + offset, sample


def _by_source(program: Program, owners: dict[Run, Owners]) -> defaultdict[str, set[str]]:
    found = defaultdict[str, set[str]](set)
    for run, known in owners.items():
        found[program.pieces[run.indexes.start].origin.file] |= known
    return found


def _operands(program: Program, owners: dict[Run, Owners]) -> dict[str, set[int]]:
    """Variables leave no bytes on the disc, so they go to the code that names them."""
    found: dict[str, set[int]] = {name: set() for name in PROCESSORS}
    for run, known in owners.items():
        for name in known:
            found[name].update(piece.operand for piece in program.pieces_in(run) if piece.opcode)
    return found


def _without(program: Program, runs: Sequence[Run]) -> Program:
    """Empties the runs' pieces but keeps them, so that an index means the same in both parts."""
    gone = {index for run in runs for index in run.indexes}
    pieces = [
        Piece(0, b"", Origin(program.sources[0], 0, 0)) if index in gone else piece
        for index, piece in enumerate(program.pieces)
    ]
    lost = {name for name in program.labels if program.positions.get(name) in gone}
    own = replace(
        program,
        pieces=pieces,
        symbols={name: value for name, value in program.symbols.items() if name not in lost},
        labels={name: value for name, value in program.labels.items() if name not in lost},
        annotations=Annotations(),
    )
    return own if program.annotations == Annotations() else _annotated(own)


def _annotated(program: Program) -> Program:
    from beamkit_asm.bounds.analysis import Analysis  # slow to load, and most builds need none

    analysis = Analysis(program)
    analysis.check_budgets()
    return replace(program, annotations=analysis.annotations.for_runs())
