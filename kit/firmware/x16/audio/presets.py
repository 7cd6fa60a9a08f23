"""Our own FM instruments, for the numbers that the ROM's have. A family shares one sound."""

from typing import NamedTuple

TWO_PAIRS = 4  # the algorithm: M1 modulates C1, and M2 modulates C2
OFF = 127
SILENT, SINE, COUNT = 128, 160, 163


class Envelope(NamedTuple):
    attack: int
    decay: int
    knee: int  # the level at which `fade` takes over
    fade: int
    release: int


class Pair(NamedTuple):
    """A carrier and its modulator."""

    ratio: int  # of the modulator's frequency to the note's
    dullness: int  # the modulator's attenuation
    mellowing: int = 0  # how fast that grows
    harmonic: int = 1  # the carrier's
    level: int = 6
    detune: int = 0  # the modulator's DT2, which makes it sound like metal


class Instrument(NamedTuple):
    envelope: Envelope
    first: Pair
    second: Pair = Pair(1, OFF, level=OFF)
    feedback: int = 0
    vibrato: int = 0


STRUCK, PLUCKED = Envelope(31, 8, 2, 5, 7), Envelope(31, 11, 2, 7, 8)
RINGING, KNOCKED = Envelope(31, 8, 15, 0, 4), Envelope(31, 15, 15, 0, 7)
HELD, BLOWN = Envelope(31, 0, 0, 0, 10), Envelope(19, 5, 1, 0, 9)
BOWED, SWELLING = Envelope(15, 0, 0, 0, 7), Envelope(10, 0, 0, 0, 5)
CLICK, THUD = Envelope(31, 20, 15, 0, 10), Envelope(31, 17, 15, 0, 8)
WASH = Envelope(31, 11, 15, 0, 5)
HISS = Pair(15, 0, harmonic=15, detune=3)  # with the most feedback


def _noise(envelope: Envelope, level: int = 6) -> Instrument:
    return Instrument(envelope, HISS._replace(level=level), feedback=7)


_NOTHING = Instrument(CLICK, Pair(1, OFF, level=OFF))
_TINE = Instrument(STRUCK, Pair(1, 34, 6), Pair(14, 50, 13), 3)
_BELL = Instrument(RINGING, Pair(2, 30, 6, detune=2), Pair(7, 42, 9, 2, 14))
_WOOD = Instrument(KNOCKED, Pair(4, 34, 18, level=2), Pair(10, 44, 21, level=16))
_BLOCK = Instrument(CLICK, Pair(2, 30, 22, level=0, detune=1))
_SKIN = Instrument(KNOCKED, Pair(1, 24, 20, level=2, detune=1), Pair(1, 36, 17), 5)
_REED = Instrument(BLOWN, Pair(1, 28), Pair(3, 34, 0, 2, 14), 5, 2)
_PAD = Instrument(SWELLING, Pair(1, 34), Pair(2, 40, 0, 2, 12), 5, 2)
_GUITAR = Instrument(PLUCKED, Pair(1, 28, 8), Pair(3, 32, 11), 5)
_SAW = Instrument(HELD, Pair(1, 28, level=4), Pair(1, 32, level=12), 7, 2)
_SNARE = Instrument(THUD, HISS._replace(level=8), Pair(1, 30, 22, level=2), 7)

# Each is used for the patch numbers from its own up to the next.
INSTRUMENTS = {
    0: Instrument(STRUCK, Pair(1, 32, 5), Pair(3, 38, 7), 5),  # pianos
    4: _TINE,
    6: Instrument(PLUCKED, Pair(1, 22, 3, 3), Pair(5, 24, 4), 5),  # harpsichord and clavinet
    8: Instrument(RINGING, Pair(7, 44, 11), Pair(1, OFF, 0, 4, 20), 0, 1),  # metal bars
    12: _WOOD,
    14: _BELL,
    15: _GUITAR,
    16: Instrument(HELD, Pair(2, 42), Pair(1, 40, 0, 2, 10), 0, 1),  # organs
    20: _REED,
    24: _GUITAR,
    29: Instrument(Envelope(31, 4, 2, 2, 9), Pair(1, 16), Pair(3, 20), 6),  # overdriven
    32: Instrument(PLUCKED, Pair(1, 26, 9, level=3), Pair(2, 36, 13), 4),  # basses
    40: Instrument(BOWED, Pair(1, 26), Pair(3, 36, level=14), 6, 3),  # strings
    45: _GUITAR._replace(envelope=KNOCKED),
    46: _TINE,
    47: _SKIN._replace(envelope=WASH),
    48: Instrument(BOWED, Pair(1, 29), Pair(1, 30), 7, 2),  # ensembles
    52: _PAD._replace(envelope=BOWED),
    55: _SAW._replace(envelope=KNOCKED),
    56: Instrument(BLOWN, Pair(1, 25, 1), Pair(1, 27, 1), 6, 2),  # brass
    64: _REED,
    71: Instrument(BLOWN, Pair(2, 32, level=2), feedback=4, vibrato=2),  # clarinet
    72: Instrument(BLOWN, Pair(1, 46, level=2), Pair(2, 44, 8, level=18), 4, 2),  # pipes
    80: Instrument(HELD, Pair(2, 29, level=2), feedback=7, vibrato=2),  # square
    81: _SAW,
    82: Instrument(HELD, Pair(2, 48, level=2), vibrato=2),  # triangle
    84: _SAW,
    88: _BELL._replace(second=Pair(1, 36)),
    89: _PAD,
    96: _BELL,
    99: _PAD,
    104: Instrument(PLUCKED, Pair(3, 24, 7), Pair(5, 30, 9), 4),  # sitar, banjo and the like
    108: _WOOD,
    109: _REED,
    112: _BELL,
    115: _BLOCK,
    116: _SKIN,
    119: _noise(SWELLING),
    123: Instrument(HELD, Pair(1, 40, 0, 4), vibrato=6),  # bird and telephone
    125: _noise(SWELLING),
    127: _noise(KNOCKED),
    SILENT: _NOTHING,
    129: _SNARE,
    130: _BLOCK,
    132: _noise(THUD),
    133: _BLOCK,
    134: Instrument(THUD, Pair(1, 22, 21, level=0), Pair(2, 30, 23, level=2), 3),  # kick
    135: _BLOCK,
    136: _SNARE,
    137: _noise(THUD),
    138: _SKIN,
    139: _noise(CLICK, 12),  # hi-hats
    141: _noise(KNOCKED, 12),
    142: _noise(WASH, 8),  # cymbals
    143: Instrument(WASH, HISS._replace(level=20), Pair(7, 16, 4, 5, 16, 2), 7),
    144: _noise(WASH, 12),
    145: _noise(THUD, 12),
    147: _SKIN._replace(envelope=THUD),
    148: _noise(CLICK, 14),
    149: Instrument(KNOCKED, Pair(1, 50)),  # whistles
    151: _noise(THUD, 14),
    153: _WOOD,
    155: _BELL._replace(envelope=THUD),
    156: _BELL,
    159: _SKIN._replace(envelope=THUD),
    SINE: Instrument(Envelope(31, 0, 0, 0, 15), Pair(1, OFF, level=0)),
    161: _SKIN,
    COUNT: _NOTHING,
}

FIRST_DRUM = 25
# Each drum's instrument, and the MIDI note that it plays.
DRUMS = [
    *[(129, 55), (130, 84), (131, 91), (137, 60), (132, 48), (132, 55), (135, 86), (133, 79)],
    *[(155, 88), (133, 72), (134, 31), (134, 35), (135, 74), (136, 54), (137, 66), (136, 58)],
    *[(138, 41), (139, 84), (138, 44), (140, 78), (138, 47), (141, 84), (138, 50), (138, 53)],
    *[(142, 76), (138, 56), (143, 72), (142, 64), (156, 79), (145, 88), (144, 84), (155, 73)],
    *[(142, 80), (146, 60), (143, 69), (147, 67), (147, 62), (147, 64), (161, 60), (161, 55)],
    *[(161, 69), (161, 64), (155, 81), (155, 76), (148, 80), (148, 88), (149, 98), (150, 95)],
    *[(151, 55), (152, 50), (135, 96), (135, 81), (135, 76), (153, 74), (154, 62), (155, 100)],
    *[(156, 100), (148, 84), (157, 96), (158, 103), (130, 91), (159, 43), (162, 40)],
]


def patch(number: int) -> bytes:
    """A patch as `ym_loadpatch` takes it: two channel registers, then six for each operator."""
    instrument = INSTRUMENTS[max(each for each in INSTRUMENTS if each <= number)]
    envelope, pairs = instrument.envelope, [instrument.first, instrument.second]
    lingering = 0xF0 | envelope.release // 2
    modulators = [
        (each.ratio, each.dullness, 31, each.mellowing, each.detune << 6, lingering)
        for each in pairs
    ]
    ending = envelope.fade, envelope.knee << 4 | envelope.release
    # The second is a shade sharp, so that the two beat.
    carriers = [
        (sharp << 4 | each.harmonic, each.level, envelope.attack, envelope.decay, *ending)
        for sharp, each in enumerate(pairs)
    ]
    registers = [value for row in zip(*modulators, *carriers, strict=True) for value in row]
    return bytes([instrument.feedback << 3 | TWO_PAIRS, instrument.vibrato << 4, *registers])


def drum(number: int) -> tuple[int, int]:
    is_known = number - FIRST_DRUM in range(len(DRUMS))
    return DRUMS[number - FIRST_DRUM] if is_known else (SILENT, 13)
