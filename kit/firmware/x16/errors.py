"""How the KERNAL stops a run that asks for what it does not have."""

from kit.errors import RunError


def unsupported(what: str) -> RunError:
    return RunError(f"the built-in KERNAL does not have {what}")
