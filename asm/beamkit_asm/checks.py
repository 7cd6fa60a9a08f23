"""What is checked of a program once it is linked: its CPU, its annotations and its defines."""

from dataclasses import replace
from operator import attrgetter

from beamkit_asm import defines
from beamkit_asm.annotations import comments
from beamkit_asm.core.job import Job
from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.dialects import Dialect
from beamkit_asm.isa import mos6502
from beamkit_asm.program import Program

NO_OPERATION = mos6502.NMOS.by_code[0xEA]


def checked(program: Program, dialect: Dialect, job: Job) -> Program:
    """Adds a program's annotations and any more warnings. Raises AssemblyError."""
    against = against_cpu(program, f"the machine '{job.target.machine}'")
    program = replace(program, warnings=[*program.warnings, *against])
    syntax, sources = dialect.strings_and_comments, dict.fromkeys(job.code)
    found = [
        each for file in sources for each in job.caches.per_file(file, comments.in_file, syntax)
    ]
    idle = defines.idle(program.unread_defines, dialect, sources, job.files)
    program = replace(program, idle_defines=idle)
    if found and program.pieces:
        from beamkit_asm.bounds import analysis  # slow to load, and most builds need none

        program = analysis.checked(program, found)
    return replace(program, warnings=[*program.warnings, *idle.values()]) if idle else program


def against_cpu(program: Program, owner: str) -> list[Diagnostic]:
    """Warns of an instruction that the machine's CPU lacks, and would run as something else."""
    cpu = program.instructions
    if cpu is None:
        return []
    backwards = program.pieces[::-1]
    first_uses = dict(zip(map(id, map(attrgetter("opcode"), backwards)), backwards, strict=True))
    for piece in sorted(first_uses.values(), key=lambda piece: piece.origin.line):
        if isinstance(written := piece.opcode, mos6502.Opcode):
            run_as = cpu.by_code.get(written.code, NO_OPERATION)
            if (run_as.mnemonic, run_as.mode) != (written.mnemonic, written.mode):
                whose = f"the {cpu.name} in {owner}"
                message = (
                    f"{whose} does not have this instruction, and runs it as {run_as.mnemonic}"
                )
                return [Diagnostic("warning", message, piece.origin)]
    return []
