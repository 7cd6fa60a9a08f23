"""SOUND, which writes straight to POKEY."""

from kit.firmware.basic.atari.interpreter import AtariBasic

AUDF1, AUDCTL, SKCTL, SOUND_ON = 0xD200, 0xD208, 0xD20F, 3
VOICES = 4


def command_sound(basic: AtariBasic, voice: int, pitch: int, distortion: int, volume: int) -> None:
    address = AUDF1 + 2 * basic.within(voice, 0, VOICES - 1)
    basic.poke(AUDCTL, b"\0")
    basic.poke(SKCTL, bytes([SOUND_ON]))
    basic.poke(address, bytes([pitch & 0xFF, (16 * distortion + volume) & 0xFF]))
