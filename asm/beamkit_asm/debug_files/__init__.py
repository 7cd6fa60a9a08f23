"""What another tool's label or debug file knows of an image: its labels, and perhaps its lines."""

from beamkit_asm.debug_files import ld65, mads_listing, tables, wla
from beamkit_asm.debug_files.debug_info import DebugInfo
from beamkit_asm.debug_files.file_finder import FileFinder


def read(text: str, finder: FileFinder) -> DebugInfo:
    """Detects the format from the text. Raises KitError if the file is from another build."""
    for reader in ld65, mads_listing, wla:
        if reader.SIGNATURE.search(text):
            found: DebugInfo = reader.read(text, finder)
            return found
    return tables.read(text)
