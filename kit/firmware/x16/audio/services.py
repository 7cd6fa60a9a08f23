"""The audio bank's traps. Each is a method named after its label, but for the conversions."""

from beamkit_emu.chips.ym2151.state import ATTACK_RATE, CHANNELS
from kit.firmware.x16.audio import notes, play_strings, presets
from kit.firmware.x16.audio.play_strings import Player
from kit.firmware.x16.workspace import Workspace


class Services:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.cpu = workspace.cpu

    def serve(self, trap: str) -> None:
        source, _, target = trap.removeprefix("trap_").partition("2")
        if target:
            self._convert(source, target)
        else:
            getattr(self, trap)()
        self.cpu.pc += 1

    def trap_find_drum(self) -> None:
        self.cpu.x, note = presets.drum(self.cpu.x)
        self.cpu.y, _ = notes.convert("midi", "fm", note, 0)

    def trap_find_preset(self) -> None:
        patch = presets.patch(self.cpu.x)
        self.workspace.array("preset", len(patch))[:] = memoryview(patch)
        self.workspace.set_number("patch_address", self.workspace.labels["preset"])

    def trap_mark_preset(self) -> None:
        """Mark the channel, so that the run warns that its timbre is not the real ROM's.

        Silence and a sine need no warning.
        """
        is_ours = self.cpu.x < presets.COUNT and self.cpu.x not in (presets.SILENT, presets.SINE)
        for address in range(ATTACK_RATE + self.cpu.a % CHANNELS, 256, CHANNELS):
            self.workspace.model.state.from_preset[address] = is_ours

    def trap_reset_strings(self) -> None:
        play_strings.reset(self.workspace)

    def trap_psg_tune(self) -> None:
        Player(self.workspace).start(is_fm=False, is_chord=False)

    def trap_psg_chord(self) -> None:
        Player(self.workspace).start(is_fm=False, is_chord=True)

    def trap_fm_tune(self) -> None:
        Player(self.workspace).start(is_fm=True, is_chord=False)

    def trap_fm_chord(self) -> None:
        Player(self.workspace).start(is_fm=True, is_chord=True)

    def trap_next_token(self) -> None:
        Player(self.workspace).next_token()

    def _convert(self, source: str, target: str) -> None:
        cpu = self.cpu
        try:
            (cpu.x, cpu.y), cpu.carry = notes.convert(source, target, cpu.x, cpu.y), 0
        except ValueError:
            keeps_y = source not in ("freq", "psg") and target != "psg"
            cpu.x, cpu.y, cpu.carry = 0, cpu.y if keeps_y else 0, 1
