"""Writes files so that a failure or Ctrl-C never leaves half of one."""

import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from beamkit_asm.errors import KitError
from kit.paths import real_path
from kit.project.exit_signals import tidied_by

Contents = bytes | Iterable[bytes]  # a long file is made as it is written


def replace(products: Mapping[Path, Contents]) -> None:
    """No file changes until all are whole on disk, and no temporary file is left."""
    temporaries: dict[Path, Path] = {}
    try:
        with tidied_by(lambda: _remove(temporaries.values())):
            for path, data in products.items():
                temporaries[path] = real_path(path).with_name(f".kit-{os.urandom(8).hex()}.tmp")
                _write(temporaries[path], data, real_path(path))
            for path, temporary in temporaries.items():
                temporary.replace(real_path(path))
    except OSError as error:
        raise KitError(f"cannot write {path}: {error.strerror}") from None


def _write(temporary: Path, data: Contents, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with temporary.open("xb") as file:
        if target.exists():
            shutil.copymode(target, temporary)
        file.writelines([data] if isinstance(data, bytes) else data)


def _remove(temporaries: Iterable[Path]) -> None:
    for temporary in temporaries:
        with suppress(OSError):
            temporary.unlink()
