"""The commands and calls that MOS 3.20 and its ROMs have, and a Model B does not."""

from beamkit_asm.location import Location
from beamkit_emu.chips import mc146818
from beamkit_emu.machines.bbc.board import RAM_END
from beamkit_emu.machines.bbc.master.banks import PRIVATE_RAM
from kit.firmware.acorn import command_arguments
from kit.firmware.acorn.command_arguments import first_word
from kit.firmware.acorn.commands import Commands
from kit.firmware.acorn.master import clock, sideways_ram
from kit.firmware.acorn.master.sideways_ram import LOAD_FORM, MEMORY_FORM, SAVE_FORM, arguments
from kit.firmware.acorn.open_files import OpenFiles
from kit.firmware.acorn.services import Services
from kit.firmware.acorn.workspace import CALL_A, CALL_X

OSBYTE_IGNORE, OSBYTE_SHADOW = 6, 114
READ_CLOCK, WRITE_CLOCK, TRANSFER = 14, 15, 0x42  # OSWORDs


class MasterCommands(Commands):
    names = (
        *"""CAT ADFS APPEND BASIC BUILD CLOSE CONFIGURE CODE CREATE DUMP DELETE EXEC EX FX GOIO GO
        HELP INFO IGNORE INSERT KEY LOAD LIST LINE LIBFS MOTOR MOVE OPT PRINT RUN REMOVE ROM ROMS
        SAVE SHADOW SHOW SHUT SPOOL SPOOLON STATUS TAPE TV TIME TYPE UNPLUG
        SRDATA SRLOAD SRREAD SRROM SRSAVE SRWRITE""".split(),
        *Commands.names,
    )
    soft_key_page = Location(RAM_END, PRIVATE_RAM)

    def command_shadow(self, text: str) -> None:
        self.command_fx(f"{OSBYTE_SHADOW},{text or 0}")

    def command_ignore(self, text: str) -> None:
        self.command_fx(f"{OSBYTE_IGNORE},{text or 0}")

    def command_close(self, text: str) -> None:
        OpenFiles(self.files).close_all()

    command_shut = command_close

    def command_print(self, text: str) -> None:
        self.command_type(text, new_line=0)

    def command_ex(self, text: str) -> None:
        self.command_info(f"{text}.*" if text else "*")

    def command_remove(self, text: str) -> None:
        if self.files.look_up(self.files.name(text))[1]:
            self.command_delete(text)

    def command_time(self, text: str) -> None:
        self.workspace.print_and_return(clock.as_text(clock.digits(self.workspace)))

    def command_go(self, text: str) -> None:
        self.workspace.cpu.pc = command_arguments.address(first_word(text)[0]) & 0xFFFF

    command_goio = command_go

    def command_srrom(self, text: str) -> None:
        """Does nothing: *SRROM only undoes *SRDATA, which is not supported."""

    def command_srload(self, text: str) -> None:
        sideways_ram.load(
            self.files, self.files.name(text), *arguments(LOAD_FORM, first_word(text)[1])
        )

    def command_srsave(self, text: str) -> None:
        sideways_ram.save(
            self.files, self.files.name(text), *arguments(SAVE_FORM, first_word(text)[1])
        )

    def command_srread(self, text: str) -> None:
        sideways_ram.read(self.files, *arguments(MEMORY_FORM, text))

    def command_srwrite(self, text: str) -> None:
        sideways_ram.write(self.files, *arguments(MEMORY_FORM, text))


class MasterServices(Services):
    commands = MasterCommands

    def trap_read_cmos(self) -> None:
        self.cpu.y = self.workspace.model.state.rtc.registers[self._cmos_register()]

    def trap_write_cmos(self) -> None:
        if self.cpu.x:  # byte 0 is the Econet station number, which cannot be written
            self.workspace.model.state.rtc.registers[self._cmos_register()] = self.cpu.y

    def _cmos_register(self) -> int:
        return int(mc146818.RAM + self.cpu.x) % mc146818.SIZE

    def trap_master_word(self) -> None:
        call, block = self.workspace.model.peek(CALL_A), self.workspace.number_at(CALL_X)
        if call == READ_CLOCK:
            clock.read(self.workspace, block)
        elif call == WRITE_CLOCK:
            clock.write(self.workspace, block)
        elif call == TRANSFER:
            sideways_ram.transfer(self.files, block)
        else:
            sideways_ram.transfer_file(self.files, block)
