from pathlib import Path

import pytest

from tests.kit.lsp.editor import Editor

MACHINES = {"beebasm": "bbc", "ca65": "6502", "mads": "atari", "rgbds": "sm83"}


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One for all the tests that measure nothing, since it takes a second to start."""
    editor = Editor(tmp_path_factory.mktemp("root"), measure=False)
    yield editor
    editor.quit()


@pytest.fixture
def editor(server):
    yield server
    for path in list(server.texts):
        server.close(path)
    server.messages.clear()


@pytest.fixture
def project(editor, save):
    """Write a project, and open its first file. A `|` with a space on each side ends a line."""

    def project(dialect, main, settings="", machine=None, **others):
        for name, text in {"main": main, **others}.items():
            is_row = isinstance(text, str) and "\n" not in text
            save(f"{name}.asm", text.replace(" | ", "\n").encode() if is_row else text)
        if dialect:
            sources = "" if "sources" in settings.partition("[[")[0] else 'sources = ["main.asm"]'
            machine = machine or MACHINES[dialect]
            save("kit.toml", f'machine = "{machine}"\ndialect = "{dialect}"\n{sources}\n{settings}')
        return editor.open(Path("main.asm").absolute())

    return project
