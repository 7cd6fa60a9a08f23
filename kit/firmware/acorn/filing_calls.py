"""Serves the traps of `filing.asm`. The CPU goes on after a trap unless a service moves the PC."""

from abc import ABC, abstractmethod

from kit.firmware.acorn import disc_controller, osfile, osgbpb
from kit.firmware.acorn.channels import HANDLES, Access, all_channels
from kit.firmware.acorn.commands import Commands
from kit.firmware.acorn.errors import CallError
from kit.firmware.acorn.filing_system import FilingSystem
from kit.firmware.acorn.open_files import OpenFiles
from kit.firmware.acorn.workspace import CALL_A, CALL_X

TAPE_SYSTEM, DISC_SYSTEM = 1, 4
END_OF_FILE = 0xFE  # OSBGET's A

# OSARGS's A, with no handle and with one.
READ_SYSTEM, READ_TAIL, FLUSH = 0, 1, 0xFF
READ_POSITION, WRITE_POSITION, READ_LENGTH, WRITE_LENGTH = range(4)
# FSCV's A.
OPTION, TEST_END, RUN_SLASH, COMMAND, RUN, CATALOGUE, SHUT_DOWN, READ_HANDLES = range(8)


class FilingCalls(ABC):
    commands = Commands

    def __init__(self, files: FilingSystem, failures: set[str]) -> None:
        self.files, self.workspace, self.cpu = files, files.workspace, files.workspace.cpu
        self.open_files, self.failures = OpenFiles(files), failures

    def serve(self, name: str) -> None:
        trap = self.cpu.pc
        try:
            getattr(self, name)()
        except CallError as error:
            self._raise(error)
        if self.workspace["wants_messages"]:
            self.failures.add("*OPT 1 asks for a message about each file, and none is printed")
        if self.cpu.pc == trap:
            self.cpu.pc += 1

    @abstractmethod
    def _raise(self, error: CallError) -> None:
        """Have the CPU go on at a BRK that gives the error."""

    def _error_block(self, error: CallError) -> bytes:
        self.failures.add(f"BRKV's handler was given {error}")
        return bytes([0, error.number, *error.text.encode(), 0])

    def trap_next_output(self) -> None:
        workspace = self.workspace
        if workspace["output_sent"] == workspace["output_length"]:
            workspace.go_to("output_ended")
            return
        address = workspace.labels["output"] + workspace["output_sent"]
        self.cpu.a = int(workspace.model.memory[address])
        workspace["output_sent"] += 1

    def trap_file(self) -> None:
        osfile.serve(self.files)

    def trap_transfer(self) -> None:
        osgbpb.serve(self.files)

    def trap_disc_word(self) -> None:
        peek = self.workspace.model.peek
        disc_controller.serve(self.files, peek(CALL_A), self.workspace.number_at(CALL_X))

    def trap_find(self) -> None:
        if access := Access(self.cpu.a >> 6):
            name = self.files.name(self.workspace.text_at(self.workspace.block))
            self.cpu.a = self.open_files.open(name, access)
        elif self.cpu.y:
            self.open_files.close(self.cpu.y)
        else:
            self.open_files.close_all()

    def trap_get_byte(self) -> None:
        byte = self.open_files.get_byte(self.cpu.y)
        self.cpu.a, self.workspace.carry = END_OF_FILE if byte is None else byte, byte is None

    def trap_put_byte(self) -> None:
        self.open_files.put(self.cpu.y, bytes([self.cpu.a]))

    def trap_arguments(self) -> None:
        workspace, action = self.workspace, self.cpu.a
        if self.cpu.y:
            self._file_arguments(action, self.cpu.y)
        elif action == READ_SYSTEM:
            self.cpu.a = TAPE_SYSTEM if workspace["tape_selected"] else DISC_SYSTEM
        elif action == READ_TAIL:
            self._give_argument(0xFFFF0000 | workspace["command_tail"])
        elif action == FLUSH:
            for channel in all_channels(workspace):
                self.open_files.flush(channel)

    def _file_arguments(self, action: int, handle: int) -> None:
        channel = self.open_files[handle]
        given = self.workspace.number_at(self.cpu.x, length=3)
        if action in (READ_POSITION, READ_LENGTH):
            self._give_argument(channel.length if action else channel.position)
        elif action == WRITE_POSITION:
            self.open_files.seek(handle, given)
        elif action == WRITE_LENGTH:
            self.open_files.resize(handle, given)
        elif action == FLUSH:
            self.open_files.flush(channel)

    def _give_argument(self, number: int) -> None:
        self.workspace.store(self.cpu.x, number.to_bytes(4, "little"), "OSARGS's answer")

    def trap_control(self) -> None:
        cpu, commands = self.cpu, self.commands(self.files)
        text = self.workspace.text_at(self.workspace.block)
        if cpu.a == OPTION:
            commands.command_opt(f"{cpu.x},{cpu.y}")
        elif cpu.a == TEST_END:
            channel = self.open_files[cpu.x]
            cpu.x = 0xFF if channel.position >= channel.length else 0
        elif cpu.a in (RUN_SLASH, RUN):
            commands.command_run(text)
        elif cpu.a == COMMAND:
            commands.execute(text)
        elif cpu.a == CATALOGUE:
            commands.command_cat(text.strip(" "))
        elif cpu.a == READ_HANDLES:
            cpu.x, cpu.y = HANDLES[0], HANDLES[-1]
