"""The errors that stop a run when a program needs something that a built-in system lacks."""

from kit.errors import RunError


def unsupported(feature: str, system: str = "operating system") -> RunError:
    return RunError(f"the built-in {system} does not have {feature}")


def jumped_into_rom(address: int, rom: str) -> RunError:
    return RunError(
        f"the program jumped to ${address:04X}, inside {rom}, which the kit does not have; "
        "boot your own ROMs with --rom"
    )
