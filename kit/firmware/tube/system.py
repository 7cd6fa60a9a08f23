"""The Python half of our own host code and client: booting, files, and errors with no handler."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from beamkit_asm.processors import is_for_host
from beamkit_emu.machines.bbc.board import RAM_END
from beamkit_emu.machines.bbc.tube import parasite
from beamkit_emu.machines.bbc.tube.model import Host
from beamkit_emu.machines.bbc.tube.parasite import CLIENT, ROM, STP
from beamkit_emu.model import Model, converted
from beamkit_emu.profiler.state import APPROXIMATE, SYSTEM
from kit.errors import RunError
from kit.firmware import boot_cache, run_loop
from kit.firmware.acorn.services import BRKV
from kit.firmware.acorn.system import AcornSystem
from kit.firmware.acorn.workspace import ERROR_POINTER, Workspace
from kit.firmware.errors import jumped_into_rom, unsupported
from kit.firmware.memory import patch, rom_image
from kit.firmware.tube.pair import ERROR_BLOCK, HOST_CODE, Client, WithClient, host_of, parasite_of

if TYPE_CHECKING:
    from kit.firmware.basic.interpreter import Interpreter

FOLDER = Path(__file__).parent
HOST_BLOCK = 0x00  # where the host code keeps the address of what the parasite is to run


def assemble_host() -> bytes:
    program = boot_cache.assemble(FOLDER / "host.asm")
    addresses = range(HOST_CODE.start, HOST_CODE.stop)
    return boot_cache.packed(program, rom_image(program.blocks, addresses))


def assemble_client() -> bytes:
    program = boot_cache.assemble(FOLDER / "client.asm")
    return boot_cache.packed(program, rom_image(program.blocks, range(CLIENT, 0x10000), STP))


_host_code = partial(boot_cache.cached, assemble_host, FOLDER)
_client_code = partial(boot_cache.cached, assemble_client, FOLDER)


class TubeWorkspace(Workspace):
    """A file's address says which processor it is for. Its bytes cross the Tube in no time."""

    def store_data(self, address: int, data: bytes, what: str) -> None:
        if is_for_host(address):
            super().store_data(address, data, what)
            return
        start, end = address & 0xFFFF, (address & 0xFFFF) + len(data)
        if end > CLIENT:
            span = f"${start:04X} to ${end - 1:04X} of the parasite"
            raise RunError(f"{what} would fill {span}, whose system starts at ${CLIENT:04X}")
        parasite_of(self.model).write_block(start, data)

    def read_data(self, address: int, length: int) -> bytes:
        if is_for_host(address):
            return super().read_data(address, length)
        return Workspace(parasite_of(self.model), {}).read(address, length)

    def start_code(self, address: int) -> None:
        if is_for_host(address):
            super().start_code(address)
        else:
            self.model.write_block(HOST_BLOCK, address.to_bytes(4, "little"))
            self.cpu.pc = _host_code().labels["start_parasite"]


class BuiltInClient(Client):
    other: "TubeSystem"
    free_ram = range(0xEE), range(0x400, CLIENT)
    substituted_rom = (range(CLIENT, parasite.TUBE),)

    def __init__(self, host: "TubeSystem") -> None:
        super().__init__(host)
        self.labels = _client_code().labels
        self.roles[CLIENT:] |= APPROXIMATE

    def handles_errors(self, model: Model[Any]) -> bool:
        has_handler = Workspace(model, {}).number_at(BRKV) != self.labels["trap_error"]
        return has_handler or bool(model.language)

    def respond(self, model: Model[Any]) -> None:
        basic = partial(self.other.interpreter, host_of(model))
        try:
            if model.state.cpu.pc == self.labels["trap_basic"] and model.language:
                basic().resume()
            elif model.state.cpu.pc == self.labels["trap_error"]:
                model.state.trail.is_interrupted = False  # though a host's error arrives as an IRQ
                Workspace(model, {}).catch_error(basic)
            else:
                self.serve(model)
        except RunError as error:
            raise (basic().with_line(error) if model.language else error) from None

    def serve(self, model: Model[Any]) -> None:
        pc = model.state.cpu.pc
        if pc == self.labels["trap_vector"]:
            raise RunError("the program went through a vector that the second processor lacks")
        raise jumped_into_rom(pc, "the real client ROM")

    def likely_cause(self, model: Model[Any]) -> str | None:
        """Only an error's number and text cross the Tube, so take its reason from the host."""
        if model.state.cpu.pc != self.labels["trap_error"]:
            return None
        text = Workspace(model, {}).text_at(ERROR_BLOCK + 2, b"\0")
        reasons = [each.partition(f"{text!r}: ")[2] for each in self.other.failures]
        return next(filter(None, reasons)) if sum(map(bool, reasons)) == 1 else None

    def describe(self, address: int) -> str:
        return "in the client, which may be waiting for the host"


class TubeSystem(WithClient, AcornSystem):
    machine = Host
    client_type = BuiltInClient
    other: BuiltInClient
    workspace_type = TubeWorkspace
    free_ram = range(0x16, 0x90), *(each for each in AcornSystem.free_ram if each.start >= 0x800)

    def __init__(self) -> None:
        super().__init__()
        self.roles[HOST_CODE] = SYSTEM | APPROXIMATE

    def new_model(self) -> Host:
        model = Host()
        second = model.other()
        second.memory[CLIENT:] = second.rom[CLIENT - ROM :] = memoryview(_client_code().state)
        model.power_on()
        model.load_own(self.rom.state)
        second.state.clock = converted(model.state.clock, model, second)
        patch(model, HOST_CODE.start, _host_code().state)
        model.cpu.set_register("pc", _host_code().labels["start"])
        return model

    def _run_to_code(self, model: Model[Any], seconds: int, or_basic: bool = False) -> bool:
        """The program may start on either processor. BASIC starts on the parasite."""
        second = parasite_of(model)
        model.breakpoints[:RAM_END], second.breakpoints[:CLIENT] = self.roles[:RAM_END] == 0, 1
        second.breakpoints[self.other.labels["trap_basic"]] = or_basic
        is_reached = run_loop.reaches(model, self, seconds)
        second.breakpoints[:] = 0
        return is_reached

    def serve(self, model: Model[Any]) -> None:
        labels, cpu = _host_code().labels, model.state.cpu
        if cpu.pc == labels["trap_next_line"]:
            cpu.pc, cpu.s = self.rom.labels["trap_next_boot_line"], 0xFF
        elif cpu.pc == labels["trap_language"]:
            raise unsupported("a language ROM to copy to the second processor")
        elif cpu.pc == labels["pass_error"]:
            self._check_error(model)
            cpu.pc += 1
        else:
            language = model.language
            super().serve(model)
            if model.language is not language:  # BASIC has started, and will make its own calls
                cpu.pc, cpu.s, cpu.interrupt_disable = labels["idle"], 0xFF, 0

    def interpreter(self, model: Model[Any]) -> "Interpreter[Any]":
        from kit.firmware.tube.basic import ParasiteBasic  # only a run that needs it loads it

        return ParasiteBasic(parasite_of(model), self.other.labels, self.basic_lines)

    def _check_error(self, model: Model[Any]) -> None:
        """Report a BRK in the host's own program from the host, which knows its source line."""
        workspace = Workspace(model, {})
        is_programs = workspace.number_at(ERROR_POINTER) < RAM_END
        if is_programs and not self.other.handles_errors(parasite_of(model)):
            workspace.catch_error(partial(self.interpreter, model))
