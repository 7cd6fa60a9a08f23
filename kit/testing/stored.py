"""Where a test's stored pictures and recordings are, and whether it may write them."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from beamkit_asm.errors import KitError
from beamkit_pytest.context import VERDICTS_ONLY, running_test
from kit.project import outputs


class Policy(NamedTuple):
    folder: Path  # where relative paths start
    update: bool
    read_only: bool

    def remove_differences(self, *paths: Path) -> None:
        """The files that an earlier failure saved would now mislead."""
        for path in () if self.read_only else paths:
            with suppress(OSError):
                path.unlink()

    def save_differences(self, files: Mapping[Path, bytes], caption: str) -> str:
        """Returns a line for the failure's message. A full disk must not hide that failure."""
        if self.read_only:
            return ""
        try:
            outputs.write(files)
        except KitError as error:
            return f"There is no difference image: {error}\n"
        return f"{caption}: {', '.join(map(str, files))}\n"


def policy(option: str, update: bool) -> Policy:
    """`option` names the option of pytest that asks for an update, as `update` does."""
    test = running_test.get()
    if test is None:
        return Policy(Path(), update, False)
    read_only = VERDICTS_ONLY in test.config.stash
    update |= test.config.getoption(option)
    return Policy(test.path.parent, update and not read_only, read_only)
