"""One build of a project: its program, and the image that a machine boots."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from beamkit_asm import defines, dialects
from beamkit_asm.annotations import comments
from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.errors import KitError
from beamkit_asm.formats import labels
from beamkit_asm.isa import mos6502
from beamkit_asm.program import Program
from beamkit_asm.source import Files, Inputs
from kit.errors import UsageError, reading
from kit.platforms import Platform
from kit.project import project
from kit.project.project import Project
from kit.project.settings import FileName, Options

NO_OPERATION = mos6502.NMOS.by_code[0xEA]


@dataclass(frozen=True)
class Build:
    project: Project
    program: Program  # for an image, only its labels
    files: Files
    roms: Mapping[Path, bytes]
    idle_defines: Mapping[str, Diagnostic]  # the warning about each that can have no effect

    def require_effect(self, names: Iterable[str] | None, result: str = "") -> None:
        """A test that sets a define must not pass because nothing read it."""
        for warning in filter(None, map(self.idle_defines.get, names or ())):
            parts = warning.origin, result, warning.message
            raise UsageError(": ".join(map(str, filter(None, parts))))

    def image(self) -> bytes:
        settings = self.project
        if settings.is_image:
            return self.files.read_bytes(settings.sources[0])
        if settings.platform.make_image is None:
            raise UsageError(f"the machine '{settings.platform.name}' has no image format")
        return settings.platform.make_image(self.program, **settings.disc)


def assemble(*targets: FileName, **options: Unpack[Options]) -> Program:
    """Assemble source files, a project's folder or a sample. Raises AssemblyError."""
    return build(targets, options).program


def build(targets: Sequence[FileName], options: Options, inputs: Inputs | None = None) -> Build:
    """`inputs` is filled with what was read, even if the build then fails."""
    inputs = {} if inputs is None else inputs
    with reading():
        settings = project.load(targets, options, Files(inputs=inputs))
        files = Files(settings.folder, settings.include, inputs)
        if settings.is_image:
            files.read_bytes(settings.sources[0])
            program = Program(
                unread_defines=dict.fromkeys(settings.defines),
                memory_map=settings.platform.memory_map,
            )
        else:
            program = _assembled(settings, files)
        if settings.labels:
            program = _with_labels(program, settings.labels, files)
        roms = {path: files.read_bytes(path) for path in settings.roms}
    idle = defines.idle(program, files)
    program = replace(program, warnings=[*program.warnings, *idle.values()])
    return Build(settings, program, files, roms, idle)


def _assembled(settings: Project, files: Files) -> Program:
    dialect, platform = dialects.load(settings.dialect), settings.platform
    target = dialects.Target(
        platform.name,
        platform.instructions,
        settings.link_config,
        settings.flags,
        platform.memory_map,
    )
    try:
        program = dialect.assemble(settings.sources, files, settings.defines, target)
    except dialects.FlagError as error:
        raise UsageError(str(error)) from None
    program = replace(
        _checked_against_cpu(program, platform),
        dialect=settings.dialect,
        instructions=platform.instructions,
        memory_map=platform.memory_map,
    )
    annotations = comments.in_files(files.code, program.dialect)
    if not annotations or not program.pieces:
        return program
    from beamkit_asm.bounds.analysis import checked  # slow to load, and most builds need none

    return checked(program, annotations)


def _checked_against_cpu(program: Program, platform: Platform) -> Program:
    """Source may select a later CPU than the machine's, which would run its opcodes as others."""
    first_uses = {id(piece.opcode): piece for piece in reversed(program.pieces)}
    for piece in sorted(first_uses.values(), key=lambda piece: piece.origin.line):
        if platform.instructions and isinstance(written := piece.opcode, mos6502.Opcode):
            run_as = platform.instructions.by_code.get(written.code, NO_OPERATION)
            if (run_as.mnemonic, run_as.mode) != (written.mnemonic, written.mode):
                cpu = f"the {platform.instructions.name} in the machine '{platform.name}'"
                message = f"{cpu} does not have this instruction, and runs it as {run_as.mnemonic}"
                warning = Diagnostic("warning", message, piece.origin)
                return replace(program, warnings=[*program.warnings, warning])
    return program


def _with_labels(program: Program, path: Path, files: Files) -> Program:
    found = labels.read("\n".join(files.read_source(path).lines))
    if not found:
        raise KitError(f"{path} holds no labels in BeebAsm's, RGBDS's or VICE's format")
    addresses = {name: location.address for name, location in found.items()}
    banks = {name: each.bank for name, each in found.items() if name not in program.labels}
    return replace(
        program,
        symbols={**addresses, **program.symbols},
        labels={**addresses, **program.labels},
        banks={**banks, **program.banks},
    )
