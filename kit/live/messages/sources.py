"""Gives the page a program's source. A large one is megabytes, and a save changes a file or two."""

from pathlib import Path

from beamkit_asm.source import SourceFile, printable
from kit.live.latest_messages import Json, LatestMessages
from kit.project import source_files
from kit.project.build import Build

MOST_EDITED = 32  # files that go with every build, before they are all sent again


class SourceSender:
    def __init__(self, messages: LatestMessages) -> None:
        self._messages = messages
        self._sent: dict[str, SourceFile] | None = None

    def edited_in(self, build: Build) -> list[Json]:
        """The files that differ from the last whole set. If too many do, it posts a new set."""
        files, folder = source_files.files_of(build.program), build.project.folder
        if self._sent is not None and list(files) == list(self._sent):
            edited = [each for name, each in files.items() if each is not self._sent[name]]
            if len(edited) <= MOST_EDITED:
                return [_file(each, folder) for each in edited]
        self._sent = files
        self._messages.post("sources", {"files": [_file(each, folder) for each in files.values()]})
        return []


def _file(source: SourceFile, folder: Path) -> Json:
    title = source_files.short_name(source.name, folder)
    return {"name": source.name, "title": title, "lines": list(map(printable, source.lines))}
