"""Tells a machine which of its memory holds no code, so that it can notice the CPU going there."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from beamkit_asm.program import Piece, Program
from beamkit_emu.checks import DATA, UNWRITTEN
from beamkit_emu.model import Model

LONGEST_INSTRUCTION = 3


def mark_unwritten(model: Model[Any], ranges: Sequence[range]) -> None:
    for each in ranges:
        model.marks[each.start : each.stop] = UNWRITTEN


def mark_data(model: Model[Any], program: Program) -> None:
    """Only where it has been loaded, and no bank or overlay has code at the same address."""
    _mark(model, program, program.pieces)


def mark_loaded_data(model: Model[Any], program: Program, loaded: range) -> None:
    """For a file that has just been loaded, and has displaced any other overlay."""
    pieces = [
        piece
        for piece in program.pieces
        if piece.address in loaded
        and piece.address + len(piece.data) <= loaded.stop
        and model.read_block(piece.address, piece.address + len(piece.data)) == piece.data
    ]
    _mark(model, program, pieces)


def _mark(model: Model[Any], program: Program, pieces: Sequence[Piece]) -> None:
    is_data = np.zeros(len(model.marks), np.bool_)
    code = [piece for piece in pieces if piece.opcode]
    for run in _runs_of_data(pieces):
        if _spells_instructions(run, model, program):
            code += run
        elif _is_in_memory(run[0], model):
            is_data[run[0].address : run[-1].address + len(run[-1].data)] = True
    starts = np.array([piece.address for piece in code], np.int64)
    ends = starts + np.array([len(piece.data) for piece in code], np.int64)
    opened, closed = (np.bincount(each, minlength=len(is_data)) for each in (starts, ends))
    is_code = np.cumsum(opened[: len(is_data)] - closed[: len(is_data)]) > 0
    model.marks[is_data & ~is_code] = DATA


def _runs_of_data(every: Sequence[Piece]) -> Iterator[list[Piece]]:
    filled = (piece for piece in every if piece.data)
    for is_code, pieces in groupby(filled, lambda piece: piece.opcode is not None):
        run: list[Piece] = []
        for piece in () if is_code else pieces:
            if run and piece.address != run[-1].address + len(run[-1].data):
                yield run
                run = []
            run.append(piece)
        if run:
            yield run


def _spells_instructions(run: list[Piece], model: Model[Any], program: Program) -> bool:
    """People write opcodes as bytes to pad, to skip an instruction, or if a dialect lacks one."""
    data = b"".join(piece.data for piece in run)
    length, first = (
        len(data),
        model.disassemble(0, data[:LONGEST_INSTRUCTION].ljust(LONGEST_INSTRUCTION)).upper(),
    )
    is_padding = first == "NOP" and data.count(data[0]) == length
    is_whole = (len(piece.data) == model.instruction_size(piece.data[0]) for piece in run)
    if first == "BRK" or not (is_padding or length <= LONGEST_INSTRUCTION or all(is_whole)):
        return False
    following = program.piece_at(run[0].bank << 16 | run[0].address + length, model.peek)
    return bool(following and following.opcode)


def _is_in_memory(piece: Piece, model: Model[Any]) -> bool:
    start = piece.data[:8]
    return model.code_at(piece.bank << 16 | piece.address, len(start)) == start
