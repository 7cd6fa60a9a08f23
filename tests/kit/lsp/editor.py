"""An editor for tests and benchmarks: pygls's client, with `kit lsp` at its other end."""

import asyncio
import re
import sys
from pathlib import Path

from lsprotocol import types
from pygls import uris
from pygls.lsp.client import LanguageClient

PATIENCE = 120  # seconds, in which a machine can be compiled


class Editor:
    """A place is a file and a piece of its text, with a `|` where the cursor is."""

    def __init__(self, folder, **options):
        self.loop, self.client = asyncio.new_event_loop(), LanguageClient("tests", "1")
        self.texts, self.versions, self.published = {}, {}, {}
        self.messages, self.answer = [], None
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda it: self._note(it))
        self.client.feature(types.WINDOW_SHOW_MESSAGE)(lambda it: self.messages.append(it.message))
        self.client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(lambda it: self._choose(it))
        self.run(self.client.start_io(sys.executable, "-P", "-m", "kit", "lsp", cwd=folder))
        start = types.InitializeParams(
            types.ClientCapabilities(), root_uri=folder.as_uri(), initialization_options=options
        )
        self.errors = self.loop.create_task(self._show_errors())
        self.request(types.INITIALIZE, start)
        self.notify(types.INITIALIZED, types.InitializedParams())

    async def _show_errors(self):
        async for line in self.client._server.stderr:
            print(line.decode(), end="", file=sys.stderr)

    def _note(self, params):
        self.published[path_of(params.uri)] = params

    def _choose(self, params):
        self.messages.append(params.message)
        return self.answer and types.MessageActionItem(self.answer)

    def run(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, PATIENCE))

    def request(self, method, params):
        async def send():
            return await self.client.protocol.send_request_async(method, params)

        return self.run(send())

    def notify(self, method, params):
        async def send():
            self.client.protocol.notify(method, params)

        self.run(send())

    def wait_for(self, condition, pause=0.002):
        deadline = self.loop.time() + PATIENCE
        while not (result := condition()):
            assert self.loop.time() < deadline, "the server has not got there"
            self.run(asyncio.sleep(pause))
        return result

    def quit(self):
        self.request(types.SHUTDOWN, None)
        self.notify(types.EXIT, None)
        self.run(self.client.stop())
        self.run(self.errors)
        self.loop.close()

    # Files

    def open(self, path, text=None):
        """An 8-bit file is decoded as VS Code does by default."""
        text = path.read_bytes().decode("utf-8-sig", "replace") if text is None else text
        self.texts[path], self.versions[path] = text, self.versions.get(path, 0) + 1
        item = types.TextDocumentItem(path.as_uri(), "asm", self.versions[path], text)
        self.notify(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))
        return path

    def close(self, path):
        del self.texts[path]
        self.notify(types.TEXT_DOCUMENT_DID_CLOSE, types.DidCloseTextDocumentParams(named(path)))

    def type(self, path, old, new, start=None):
        """Replaces the first `old`, or the one at `start`."""
        text = self.texts[path]
        start = text.index(old) if start is None else start
        place = types.Range(position_in(text, start), position_in(text, start + len(old)))
        self.texts[path] = text[:start] + new + text[start + len(old) :]
        self.versions[path] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[path], path.as_uri())
        change = types.TextDocumentContentChangePartial(place, new)
        self.notify(
            types.TEXT_DOCUMENT_DID_CHANGE, types.DidChangeTextDocumentParams(document, [change])
        )

    def text_of(self, path):
        return self.texts.get(path) or path.read_bytes().decode("utf-8-sig", "replace")

    def at(self, path, place):
        if isinstance(place, int):
            return named(path), position_in(self.texts[path], place)
        return self.at(path, self.texts[path].index(place.replace("|", "")) + place.index("|"))

    def marked(self, path, place):
        """The file's name, the line from 1, and the text in a range."""
        text = self.text_of(path)
        words = text[offset_in(text, place.start) : offset_in(text, place.end)]
        return path.name, place.start.line + 1, words

    # What the server says

    def problems(self, path):
        """Of the file that was changed last, once they are of its latest version."""
        self.wait_for(
            lambda: path in self.published and self.published[path].version == self.versions[path]
        )
        return list(self.published[path].diagnostics)

    def definitions(self, path, place):
        params = types.DefinitionParams(*self.at(path, place))
        found = self.request(types.TEXT_DOCUMENT_DEFINITION, params)
        return [self.marked(path_of(each.uri), each.range) for each in found]

    def references(self, path, place):
        params = types.ReferenceParams(types.ReferenceContext(True), *self.at(path, place))
        found = self.request(types.TEXT_DOCUMENT_REFERENCES, params)
        return [self.marked(path_of(each.uri), each.range) for each in found]

    def hover(self, path, place):
        found = self.request(types.TEXT_DOCUMENT_HOVER, types.HoverParams(*self.at(path, place)))
        return found and found.contents.value

    def completions(self, path, place):
        params = types.CompletionParams(*self.at(path, place))
        return {it.label: it for it in self.request(types.TEXT_DOCUMENT_COMPLETION, params).items}

    def hints(self, path):
        """By line, from 1."""
        text, found = self.texts[path], {}
        whole = types.Range(types.Position(0, 0), position_in(text, len(text)))
        params = types.InlayHintParams(named(path), whole)
        for hint in self.request(types.TEXT_DOCUMENT_INLAY_HINT, params):
            found.setdefault(hint.position.line + 1, []).append(hint.label)
        return {line: " ".join(labels) for line, labels in found.items()}

    def lenses(self, path):
        found = {}
        for lens in self.request(types.TEXT_DOCUMENT_CODE_LENS, types.CodeLensParams(named(path))):
            found.setdefault(lens.range.start.line + 1, []).append(lens.command.title)
        return {line: " | ".join(titles) for line, titles in found.items()}

    def renamed(self, path, place, name):
        """The new text of each file that would change."""
        params = types.RenameParams(*self.at(path, place), name)
        texts = {}
        for uri, edits in self.request(types.TEXT_DOCUMENT_RENAME, params).changes.items():
            text = self.text_of(path_of(uri))
            for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
                start, end = (offset_in(text, it) for it in (edit.range.start, edit.range.end))
                text = text[:start] + edit.new_text + text[end:]
            texts[path_of(uri)] = text
        return texts


def named(path):
    return types.TextDocumentIdentifier(path.as_uri())


def path_of(uri):
    return Path(uris.to_fs_path(uri))


def position_in(text, offset):
    start = text.rfind("\n", 0, offset) + 1
    return types.Position(
        text.count("\n", 0, offset), len(text[start:offset].encode("utf-16")) // 2 - 1
    )


def offset_in(text, position):
    start = re.match(rf"(?:.*\n){{{position.line}}}", text).end()
    units = text[start : start + position.character].encode("utf-16-le")[: 2 * position.character]
    return start + len(units.decode("utf-16-le"))
