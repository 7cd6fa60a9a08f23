"""The names of files, as CMDR-DOS takes them."""

from fnmatch import fnmatchcase

PARENT = "..", "_"  # the second is PETSCII's left arrow


def text_of(name: bytes) -> str:
    """Decode a name, which ends at a NUL. PETSCII has capitals at ASCII's codes and 128 higher."""
    return bytes(each & 0x7F for each in name).decode().upper().partition("\0")[0]


def path_of(name: str, folder: str) -> str:
    """A name is like `SUB/FILE` or `/SUB/FILE`, or CMD's `0/SUB/:FILE` or `0//SUB/:FILE`.

    The second of each starts from the top. A path that climbs above that keeps its `..`.
    """
    before, has_colon, file = name.rpartition(":")
    relative = before.partition("/")[2] + file if has_colon else name
    parts = [] if relative.startswith("/") else [each for each in folder.split("/") if each]
    for part in relative.split("/"):
        if part in PARENT and parts and parts[-1] not in PARENT:
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return "/".join(parts)


def has_wildcards(name: str) -> bool:
    return "*" in name or "?" in name


def matches(name: str, pattern: str) -> bool:
    return fnmatchcase(name.upper(), pattern.replace("[", "[[]"))
