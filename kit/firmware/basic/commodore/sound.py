"""The statements for sound, which are calls into the audio bank of ROM."""

from collections.abc import Callable

from kit.firmware.basic.commodore import files
from kit.firmware.basic.commodore.interpreter import CommodoreBasic

AUDIO_BANK = 10
FM_FREQUENCY, FM_NOTE, FM_PLAY, FM_VIBRATO, CHOOSE_VOICE = range(0xC000, 0xC00F, 3)
PSG_FREQUENCY, PSG_NOTE, PSG_WAVEFORM, PSG_PLAY = range(0xC00F, 0xC01B, 3)
PSG_INIT, PSG_ATTENUATION, PSG_PAN = 0xC04B, 0xC054, 0xC05A
FM_INIT, FM_DEFAULT_PATCHES, FM_PATCH, FM_DRUM = 0xC063, 0xC066, 0xC069, 0xC06F
FM_ATTENUATION, FM_PAN, FM_WRITE, FM_CHORD, PSG_CHORD = 0xC075, 0xC07E, 0xC08A, 0xC08D, 0xC090
LAST_CHANNEL, LAST_VOICE, LOUDEST = 7, 15, 63


def _call(basic: CommodoreBasic, entry: int, a: int = 0, xy: int = 0, carry: bool = False) -> None:
    basic.kernal(basic.far(entry, AUDIO_BANK), a, xy, xy >> 8, carry)


def _setting(entry: int, last: int, highest: int, carry: bool = False) -> Callable[..., None]:
    def command(basic: CommodoreBasic, voice: int, value: int) -> None:
        _call(basic, entry, basic.within(voice, 0, last), basic.within(value, 0, highest), carry)

    return command


def _player(entry: int, last: int) -> Callable[..., None]:
    def command(basic: CommodoreBasic, voice: int, notes: bytes) -> None:
        _call(basic, CHOOSE_VOICE, basic.within(voice, 0, last))
        with files.in_ram(basic, notes) as address:
            _call(basic, entry, len(notes), address)

    return command


command_fmfreq = _setting(FM_FREQUENCY, LAST_CHANNEL, 0xFFFF)
command_fminst = _setting(FM_PATCH, LAST_CHANNEL, 162, carry=True)
command_fmdrum = _setting(FM_DRUM, LAST_CHANNEL, 87)
command_fmpan = _setting(FM_PAN, LAST_CHANNEL, 3)
command_psgfreq = _setting(PSG_FREQUENCY, LAST_VOICE, 0xFFFF)
command_psgnote = _setting(PSG_NOTE, LAST_VOICE, 0xFF)
command_psgwav = _setting(PSG_WAVEFORM, LAST_VOICE, 0xFF)
command_psgpan = _setting(PSG_PAN, LAST_VOICE, 3)
command_fmplay, command_fmchord = (_player(each, LAST_CHANNEL) for each in (FM_PLAY, FM_CHORD))
command_psgplay, command_psgchord = (_player(each, LAST_VOICE) for each in (PSG_PLAY, PSG_CHORD))


def command_fminit(basic: CommodoreBasic) -> None:
    _call(basic, FM_INIT)
    _call(basic, FM_DEFAULT_PATCHES)


def command_psginit(basic: CommodoreBasic) -> None:
    _call(basic, PSG_INIT)


def command_fmnote(basic: CommodoreBasic, channel: int, note: int) -> None:
    """A negative note changes the pitch, and is not struck."""
    _call(basic, FM_NOTE, basic.within(channel, 0, LAST_CHANNEL), basic.byte(abs(note)), note < 0)


def command_fmvib(basic: CommodoreBasic, speed: int, depth: int) -> None:
    _call(basic, FM_VIBRATO, basic.byte(speed), basic.within(depth, 0, 127))


def command_fmpoke(basic: CommodoreBasic, register: int, value: int) -> None:
    _call(basic, FM_WRITE, basic.byte(value), basic.byte(register))


def command_fmvol(basic: CommodoreBasic, channel: int, volume: int) -> None:
    attenuation = LOUDEST - basic.within(volume, 0, LOUDEST) if volume else 127
    _call(basic, FM_ATTENUATION, basic.within(channel, 0, LAST_CHANNEL), attenuation)


def command_psgvol(basic: CommodoreBasic, voice: int, volume: int) -> None:
    attenuation = LOUDEST - basic.within(volume, 0, LOUDEST)
    _call(basic, PSG_ATTENUATION, basic.within(voice, 0, LAST_VOICE), attenuation)
