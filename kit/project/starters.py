"""The smallest project for each machine. Those that are alike share their files."""

from pathlib import Path

from kit import platforms
from kit.project import kit_toml, samples

# Beside the samples: `starters` in a checkout, and `_starters` in a wheel.
FOLDER = samples.FOLDER.with_name(samples.FOLDER.name.replace("samples", "starters"))


def write(machine: str, destination: Path) -> list[Path]:
    platform = platforms.by_name(machine)
    files: dict[str, bytes] = {}
    for part in platform.starter:
        files |= samples.contents_of(FOLDER / part)
    source = next(name for name in files if name.startswith("main."))
    output = f"main{platform.image_suffix or '.bin'}"
    settings = f'machine = "{machine}"\nsources = ["{source}"]\noutput = "{output}"\n'
    return samples.write_new(files | {kit_toml.FILE_NAME: settings.encode()}, destination)
