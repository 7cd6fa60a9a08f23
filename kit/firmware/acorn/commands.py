"""OSCLI: the star commands of the operating system and the disc filing system."""

import re
from collections.abc import Callable, Sequence

from beamkit_asm.formats.dfs import TITLE_LENGTH, Boot, Catalogue, Entry
from beamkit_asm.location import Location
from kit.firmware.acorn import catalogue_text, command_arguments, strings
from kit.firmware.acorn.channels import Access
from kit.firmware.acorn.command_arguments import HEX, SPAN, Name, first_word
from kit.firmware.acorn.drive import NO_DRIVE
from kit.firmware.acorn.errors import CallError, Fault
from kit.firmware.acorn.filing_system import FilingSystem, unlocked
from kit.firmware.acorn.open_files import EXEC_HANDLE, SPOOL_HANDLE, OpenFiles
from kit.firmware.errors import unsupported

# What the filing system says of a command that has too few arguments.
SYNTAX = {
    "ACCESS": "<afsp> (L)",
    "DELETE": "<fsp>",
    "DRIVE": "<drive>",
    "INFO": "<afsp>",
    "RENAME": "<old fsp> <new fsp>",
    "TITLE": "<title>",
    "TYPE": "<fsp>",
}
OSBYTE_CODE, OSBYTE_MOTOR, OSBYTE_TV = 136, 137, 144
OPTION_MESSAGES, OPTION_BOOT = 1, 4

_SAVE = re.compile(rf"{SPAN}(?: +{HEX})?(?: +{HEX})?")


class Commands:
    # In the order in which an abbreviation is tried. Those without a `command_` method are refused.
    names: Sequence[str] = """CAT FX BASIC CODE EXEC HELP KEY LOAD LINE MOTOR OPT RUN ROM SAVE SPOOL
        TAPE TV ACCESS BACKUP COMPACT COPY DELETE DESTROY DIR DRIVE ENABLE INFO LIB RENAME TITLE
        WIPE BUILD DISC DUMP LIST TYPE DISK""".split()
    soft_key_page = Location(0x0B00)

    def __init__(self, files: FilingSystem) -> None:
        self.files, self.workspace = files, files.workspace

    def execute(self, line: str) -> None:
        line = line.lstrip("* ")
        if not line or line.startswith("|"):
            return
        word, dot, rest = re.findall(r"([A-Za-z]*)(\.?)(.*)", line, re.DOTALL)[0]
        matches = (each for each in self.names if each.startswith(word.upper()))
        command = next((each for each in matches if dot or each == word.upper()), None)
        if command is None:
            self.command_run(line.removeprefix("/"))
            return
        method: Callable[[str], None] | None = getattr(self, f"command_{command.lower()}", None)
        if method is None:
            raise unsupported(f"*{command}")
        if len(rest.split()) < SYNTAX.get(command, "").count("<"):
            reason = f"*{command} has too few arguments"
            raise CallError(Fault.SYNTAX, reason, f"{command} {SYNTAX[command]}")
        method(rest.lstrip(" ") if command == "KEY" else rest.strip(" "))

    def command_basic(self, text: str) -> None:
        self.workspace.go_to("trap_start_basic")

    def command_fx(self, text: str) -> None:
        if not text:
            raise CallError(Fault.BAD_COMMAND, "*FX needs a number")
        cpu = self.workspace.cpu
        cpu.a, cpu.x, cpu.y = command_arguments.small_numbers(text, 3)
        self.workspace.go_to("osbyte_command")

    def command_tv(self, text: str) -> None:
        self.command_fx(f"{OSBYTE_TV},{text or 0}")

    def command_motor(self, text: str) -> None:
        self.command_fx(f"{OSBYTE_MOTOR},{text or 0}")

    def command_code(self, text: str) -> None:
        self.command_fx(f"{OSBYTE_CODE},{text or 0}")

    def command_line(self, text: str) -> None:
        cpu = self.workspace.cpu
        cpu.a, (cpu.y, cpu.x) = 1, divmod(self._address_of(text), 256)
        self.workspace.go_to("call_user_vector")

    def _address_of(self, ending: str) -> int:
        """The address of `ending`, which is the last part of the command line."""
        line = self.workspace.text_at(self.workspace.block).rstrip(" ")
        return self.workspace.block + len(line) - len(ending) & 0xFFFF

    @property
    def soft_keys(self) -> strings.SoftKeys:
        return strings.SoftKeys(self.workspace, self.soft_key_page)

    def command_key(self, text: str) -> None:
        match = re.fullmatch(r"0*(1[0-5]|[0-9])(?![0-9]) *,? *(.*)", text, re.DOTALL)
        if match is None:
            raise CallError(Fault.BAD_KEY, "*KEY needs a number from 0 to 15")
        self.soft_keys[int(match[1])] = strings.decoded(match[2])

    def command_run(self, text: str) -> None:
        name = self.files.name(text)
        if not self.files.look_up(name)[1]:
            reason, name = self.files.why_missing(name), self.files.name(text, in_library=True)
            if not self.files.look_up(name)[1]:
                raise CallError(Fault.BAD_COMMAND, reason)
        self.workspace["command_tail"] = self._address_of(first_word(text)[1])
        self.workspace.start_code(self.files.load(name).execute)

    def command_load(self, text: str) -> None:
        address = first_word(text)[1]
        if address and not re.fullmatch(HEX, address):
            fault = Fault.BAD_COMMAND if re.match(HEX, address) else Fault.BAD_ADDRESS
            raise CallError(fault, f"{address!r} is not an address in hexadecimal")
        self.files.load(self.files.name(text), int(address, 16) if address else None)

    def command_save(self, text: str) -> None:
        match = _SAVE.fullmatch(first_word(text)[1])
        if match is None:
            reason = "the form is *SAVE name start end [exec [reload]], or +length for the end"
            raise CallError(Fault.BAD_COMMAND, reason)
        start, end, execute, load = (int(match[each] or match[1], 16) for each in (1, 3, 4, 5))
        self.files.save(self.files.name(text), start, end + start * bool(match[2]), load, execute)

    def command_exec(self, text: str) -> None:
        name = self.files.name(text) if text else None
        OpenFiles(self.files).redirect(EXEC_HANDLE, name, Access.INPUT)

    def command_spool(self, text: str) -> None:
        name = self.files.name(text) if text else None
        OpenFiles(self.files).redirect(SPOOL_HANDLE, name, Access.OUTPUT)

    def command_type(self, text: str, new_line: int = ord("\r")) -> None:
        name, cpu = self.files.name(text), self.workspace.cpu
        self.files.find(name)
        cpu.x, cpu.y = new_line, OpenFiles(self.files).open(name, Access.INPUT)
        self.workspace.go_to("show_file")

    def command_enable(self, text: str) -> None:
        """Does nothing: *ENABLE only unlocks commands that are not supported."""

    def command_dir(self, text: str) -> None:
        self._choose("directory", text)

    def command_lib(self, text: str) -> None:
        self._choose("library", text)

    def _choose(self, place: str, text: str) -> None:
        workspace = self.workspace
        defaults = workspace["directory_drive"], chr(workspace["directory"])
        drive, directory = command_arguments.directory(first_word(text)[0], *defaults)
        workspace[f"{place}_drive"], workspace[place] = drive, ord(directory)

    def command_drive(self, text: str) -> None:
        self.workspace["directory_drive"] = command_arguments.drive(first_word(text)[0])

    def command_cat(self, text: str) -> None:
        drive = command_arguments.drive(text) if text else self.workspace["directory_drive"]
        listed = self.files.catalogue(drive)
        # the real DFS destroys its copy as it sorts it
        self.workspace["catalogue_drive"] = NO_DRIVE
        self.workspace.print_and_return(catalogue_text.catalogue(self.workspace, drive, listed))

    def command_info(self, text: str) -> None:
        entries = self._matching(self.files.name(text))[1]
        self.workspace.print_and_return("".join(map(catalogue_text.information, entries)))

    def command_access(self, text: str) -> None:
        name, attribute = self.files.name(text), first_word(text)[1].upper()
        if attribute not in ("", "L"):
            raise CallError(Fault.BAD_ATTRIBUTE, f"the only attribute is L, not {attribute!r}")
        catalogue, entries = self._matching(name)
        for entry in entries:
            entry.locked = bool(attribute)
        self.files.write_catalogue(name.drive, catalogue)

    def _matching(self, name: Name) -> tuple[Catalogue, list[Entry]]:
        catalogue = self.files.catalogue(name.drive)
        entries = [entry for entry in catalogue.entries if name.matches(entry, wild=True)]
        if not entries:
            raise CallError(Fault.NOT_FOUND, self.files.why_missing(name))
        return catalogue, entries

    def command_delete(self, text: str) -> None:
        self.files.delete(self.files.name(text))

    def command_rename(self, text: str) -> None:
        old, new = self.files.name(text), self.files.name(first_word(text)[1])
        catalogue, entry = self.files.find(old)
        self.files.check_closed(old.drive, unlocked(entry))
        if new.drive != old.drive:
            raise CallError(Fault.BAD_DRIVE, "*RENAME cannot move a file to another drive")
        if any(new.matches(each) for each in catalogue.entries if each is not entry):
            raise CallError(Fault.EXISTS, f"the disc already has a file called {str(new)!r}")
        entry.directory, entry.name = new.directory, new.name
        self.files.write_catalogue(old.drive, catalogue)

    def command_title(self, text: str) -> None:
        drive = self.workspace["directory_drive"]
        catalogue = self.files.catalogue(drive)
        catalogue.title = first_word(text)[0].encode("latin-1")[:TITLE_LENGTH]
        self.files.write_catalogue(drive, catalogue)

    def command_opt(self, text: str) -> None:
        option, value = command_arguments.small_numbers(text, 2)
        if self.workspace["tape_selected"] and option < OPTION_BOOT:
            return  # these options set a tape's messages and error handling
        if option == OPTION_BOOT:
            drive = self.workspace["directory_drive"]
            catalogue = self.files.catalogue(drive)
            catalogue.boot = Boot(value & 3)
            self.files.write_catalogue(drive, catalogue)
        elif option > OPTION_MESSAGES:
            raise CallError(Fault.BAD_OPTION, f"a disc has no *OPT {option}")
        else:
            self.workspace["wants_messages"] = bool(value)

    def command_disc(self, text: str) -> None:
        workspace = self.workspace
        workspace["tape_selected"] = workspace["directory_drive"] = workspace["library_drive"] = 0
        workspace["directory"] = workspace["library"] = ord("$")

    command_disk = command_disc

    def command_tape(self, text: str) -> None:
        """There is no tape, so files still come from the disc."""
        self.workspace["tape_selected"], self.workspace["motor_stops"] = 1, 0
