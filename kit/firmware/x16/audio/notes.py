"""Converts a pitch between the audio calls' five forms. One out of range is a ValueError."""

from bisect import bisect_right
from collections.abc import Callable

Pair = tuple[int, int]  # as in X and Y: a note and its 256ths of a semitone, or a low and high byte

STEPS_PER_HERTZ = 2**17 / (25e6 / 512)
# For each MIDI note, and the one above the last.
PSG_STEPS = [int(440 * 2 ** ((note - 69) / 12) * STEPS_PER_HERTZ) for note in range(129)]
FM_NOTES, BASIC_NOTES = range(13, 109), range(12, 108)


def convert(source: str, target: str, x: int, y: int) -> Pair:
    if source == "freq":
        source, (x, y) = "psg", _bytes_of(round((y << 8 | x) * STEPS_PER_HERTZ))
    (to_midi, _), (_, from_midi) = _FORMS[source], _FORMS[target]
    return (x, y) if source == target else from_midi(*to_midi(x, y))


def _bytes_of(step: int) -> Pair:
    high, low = divmod(range(0x10000).index(step), 256)
    return low, high


def _parts_of_semitone(note: int) -> list[tuple[int, int]]:
    """Each of the fraction's six bits, with what it adds to the PSG's step."""
    semitone = PSG_STEPS[note + 1] - PSG_STEPS[note]
    return [(256 >> halvings, semitone >> halvings) for halvings in range(1, 7)]


def _midi_to_psg(note: int, fraction: int) -> Pair:
    parts = _parts_of_semitone(note)
    return _bytes_of(PSG_STEPS[note] + sum(size for bit, size in parts if fraction & bit))


def _psg_to_midi(low: int, high: int) -> Pair:
    step, fraction = high << 8 | low, 0
    note = range(128).index(bisect_right(PSG_STEPS, step) - 1)
    rest = step - PSG_STEPS[note]
    for bit, size in _parts_of_semitone(note):
        if 0 < size <= rest:
            fraction, rest = fraction | bit, rest - size
    return note, fraction


def _midi_to_fm(note: int, fraction: int) -> Pair:
    return FM_NOTES.index(note) * 4 // 3, fraction


def _fm_to_midi(code: int, fraction: int) -> Pair:
    """Every fourth key code is unused, and counts as the one below."""
    return FM_NOTES[3 * (code >> 2 & 31) + min(code & 3, 2)], fraction


def _midi_to_basic(note: int, fraction: int) -> Pair:
    octave, step = divmod(BASIC_NOTES.index(note), 12)
    return octave << 4 | step + 1, fraction


def _basic_to_midi(note: int, fraction: int) -> Pair:
    return BASIC_NOTES[12 * (note >> 4 & 7) + range(1, 13).index(note & 15)], fraction


def _midi(note: int, fraction: int) -> Pair:
    return note & 0x7F, fraction


_Conversion = Callable[[int, int], Pair]
# From each form to a MIDI note, and back.
_FORMS: dict[str, tuple[_Conversion, _Conversion]] = {
    "bas": (_basic_to_midi, _midi_to_basic),
    "fm": (_fm_to_midi, _midi_to_fm),
    "midi": (_midi, _midi),
    "psg": (_psg_to_midi, _midi_to_psg),
}
