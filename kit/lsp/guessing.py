"""Settings for a file that has no kit.toml, from what it and its neighbours say."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from beamkit_asm import letter_case
from beamkit_asm.dialects import DIALECTS
from beamkit_asm.files import Files
from beamkit_asm.surface import SURFACES
from kit.lsp import snapshot
from kit.lsp.recipes import Recipe
from kit.lsp.text import FLAGS, Text
from kit.project.steps import normal

MOST_FOLDERS, MOST_FILES, MOST_LINKED = 2000, 5000, 200
SAMPLE = 100_000  # characters of a file, from which its dialect is told
HEADER_SUFFIXES = ".inc", ".i", ".h", ".mac", ".hea"
SOURCE_SUFFIXES = frozenset(
    [".asm", ".a65", ".s65", *HEADER_SUFFIXES]
    + [suffix for surface in SURFACES.values() for suffix in surface.suffixes.split()]
)
_COMMENTS = re.compile(r"(?:;|//|^[ \t]*\\).*", FLAGS)
_NES_SEGMENTS = {"HEADER", "VECTORS"}  # of ld65's own layout for it
# The first machine whose signs a program has. The last for each dialect needs none.
_MACHINES = {
    "beebasm": [("master", r"^[ \t]*CPU[ \t]+1\b"), ("bbc", "")],
    "ca65": [
        ("x16", r"\bc?x16\.|\bVERA_|\$9F2[0-5]\b"),
        ("65c02", r'\.setcpu[ \t]+"65[CS]|\.pc02\b|^[ \t]+(?:stz|bra|phx|phy)\b'),
        ("6502", ""),
    ],
    "mads": [("atari", "")],
    "rgbds": [("gb", r"ROM0[ \t]*\[[ \t]*\$0*10[04][ \t]*\]"), ("sm83", "")],
}


def files_under(folder: Path) -> Iterator[Path]:
    """The files in the first `MOST_FOLDERS` folders, leaving out hidden folders."""
    for parent, folders, names in islice(os.walk(folder), MOST_FOLDERS):
        folders[:] = sorted(it for it in folders if it[0] != "." and it != "node_modules")
        yield from (Path(parent, name) for name in sorted(names))


def sources_under(folder: Path) -> list[Path]:
    found = (path for path in files_under(folder) if path.suffix.lower() in SOURCE_SUFFIXES)
    return list(islice(found, MOST_FILES))


def dialect_of(path: Path, text: str) -> str | None:
    """The likeliest dialect of a file, or None if it has no sign of any."""
    code = _COMMENTS.sub("", text[:SAMPLE])
    scores = {
        name: len(re.findall(surface.signs, code, FLAGS))
        + (path.suffix.lower() in surface.suffixes.split())
        for name, surface in SURFACES.items()
    }
    return max(scores, key=scores.__getitem__) if any(scores.values()) else None


def recipe_for(path: Path, root: Path, buffers: Mapping[Path, str]) -> Recipe:
    """Guess the build of a file. `root` is the folder that holds the rest of its program."""
    folder = _Folder(normal(path), normal(root), Files(buffers=buffers))
    recipes = list(map(folder.recipe, dict.fromkeys([folder.main_file(), folder.path])))
    # A file may be a whole program, though an old or a test build includes it too.
    built = (snapshot.take(each, buffers, bool, wants_index=snapshot.if_cheap) for each in recipes)
    valid = (each.recipe for each in built if each.is_valid)
    return next(valid, recipes[0]) if recipes[1:] else recipes[0]


class _Folder:
    def __init__(self, path: Path, root: Path, files: Files) -> None:
        self.path, self.root, self.files = path, root, files
        self.paths = sorted({path, *sources_under(root)}, key=self._distance)
        self.dialect = DIALECTS[self._dialect()]
        self._names_of_file = cache(self._read_names)
        self.texts: dict[Path, Text] = {}
        for each in self.paths:
            with suppress(OSError):
                self.texts[each] = Text(files.read_source(each), self.dialect)

    def _distance(self, other: Path) -> tuple[bool, int, Path]:
        return other != self.path, -len(os.path.commonpath([other, self.path])), other

    def _dialect(self) -> str:
        """A table of data or of constants says little, so its neighbours have a vote too."""
        votes = Counter[str | None]()
        for each in self.paths[:9]:
            with suppress(OSError):
                text = "\n".join(self.files.read_source(each).lines)
                is_telling = each == self.path and _has_instructions(text)
                votes[dialect_of(each, text)] += 9 if is_telling else 1
        return next((name for name, _ in votes.most_common() if name), "beebasm")

    def recipe(self, first: Path) -> Recipe:
        sources = self._linked_with(first) if self.dialect.has_linker else [first]
        parts = self._with_includes(sources)
        folder, *include = self._search_path(first, parts)
        code = "\n".join(self.texts[each].without_comments for each in parts)
        signs = _MACHINES[self.dialect.name]
        table: dict[str, Any] = {
            "machine": next(name for name, sign in signs if re.search(sign, code, FLAGS)),
            "dialect": self.dialect.name,
            "sources": list(map(str, sources)),
            "include": list(map(str, include)),
        }
        if config := self._link_config(code):
            table["link-config"] = str(config)
        elif _segments_in(code) >= _NES_SEGMENTS:
            table["ld65"] = "-t nes"
        return Recipe(folder, sources[0], table)

    # Includes

    @cached_property
    def _includes(self) -> dict[Path, dict[str, Path]]:
        """For each file, what it includes, by the names that it uses."""
        by_name: dict[str, list[Path]] = {}
        for path in self.texts:
            by_name.setdefault(path.name.lower(), []).append(path)

        def meant(name: str, includer: Path) -> Path | None:
            name += "" if Path(name).suffix else ".asm"
            tail = "/" + re.sub(r"^(?:\.\.?/)+", "", name).lower()
            found = by_name.get(tail.rpartition("/")[2], ())
            fitting = [each for each in found if each.as_posix().lower().endswith(tail)]
            beside = normal(includer.parent / name)
            return max(
                fitting,
                key=lambda it: (it == beside, len(os.path.commonpath([it, includer]))),
                default=None,
            )

        return {
            path: {name: it for name in text.includes() if (it := meant(name, path)) and it != path}
            for path, text in self.texts.items()
        }

    def _with_includes(self, sources: Iterable[Path]) -> list[Path]:
        found = list(sources)
        for each in found:
            found += [it for it in dict.fromkeys(self._includes[each].values()) if it not in found]
        return found

    @cached_property
    def _roots(self) -> list[Path]:
        """The files that nothing includes, nearest first."""
        included = {each for names in self._includes.values() for each in names.values()}
        return [each for each in self.texts if each not in included]

    def main_file(self) -> Path:
        """Of the top-level files that lead to this one, the one that includes the most."""
        programs = [self._with_includes([each]) for each in self._roots]
        return max((it for it in programs if self.path in it), key=len, default=[self.path])[0]

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        """Every file, nearest first."""
        found: dict[str, list[Path]] = {}
        for path in sorted(files_under(self.root), key=self._distance):
            found.setdefault(path.name.lower(), []).append(path)
        return found

    def _search_path(self, first: Path, parts: Sequence[Path]) -> list[Path]:
        """The folders that the quoted file names are relative to, with the likeliest first."""
        votes = Counter[Path]({first.parent: 0})
        for part in parts:
            around = [each for each in part.parents if each.is_relative_to(self.root)]
            names = set(re.findall(r"""["']([\w./ -]+\.\w+)["']""", self.texts[part].whole))
            for name in sorted(names):
                included = self._includes[part].get(name)
                namesakes = (
                    [included] if included else self._by_name.get(Path(name).name.lower(), ())
                )
                folders = [
                    first.parent,
                    *around,
                    *(it for each in namesakes for it in each.parents),
                ]
                found = (each for each in folders if letter_case.matches(each, name))
                votes.update(islice(found, 1))
        return [folder for folder, _ in votes.most_common()]

    # Linking

    def _linked_with(self, first: Path) -> list[Path]:
        """Units belong together if one names what the other exports, and no export is in both."""
        roots = [each for each in self._roots if each.suffix.lower() not in HEADER_SUFFIXES]
        units = {each: self._names_in(each) for each in [first, *roots[:MOST_LINKED]]}
        exports, words = map(set, units.pop(first))
        sources = [first]
        while unit := next(
            (
                path
                for path, (own, used) in units.items()
                if own.isdisjoint(exports) and (own & words or (used - own) & exports)
            ),
            None,
        ):
            own, used = units.pop(unit)
            exports, words, sources = exports | own, words | used, [*sources, unit]
        return sorted(sources)

    def _names_in(self, root: Path) -> tuple[set[str], set[str]]:
        """The names that a unit exports, and the names that it mentions but does not define."""
        listed, defined, words = set[str](), set[str](), set[str]()
        for part in self._with_includes([root]):
            own = self._names_of_file(part)
            listed, defined, words = listed | own[0], defined | own[1], words | own[2]
        return listed & defined, words - defined

    def _read_names(self, path: Path) -> tuple[set[str], set[str], set[str]]:
        surface, code = self.texts[path].surface, self.texts[path].code
        lists = " ".join(each["names"] for each in re.finditer(surface.exports, code, FLAGS))
        defined = {each["name"] for each in re.finditer(surface.definition, code, FLAGS)}
        return set(re.findall(r"\w+", lists)), defined, set(re.findall(r"\w+", code))

    def _link_config(self, code: str) -> Path | None:
        """The nearest ld65 configuration that has every segment."""
        configs = [each for each in files_under(self.root) if each.suffix in (".cfg", ".x", ".ld")]
        for path in sorted(configs, key=self._distance) if self.dialect.name == "ca65" else ():
            with suppress(OSError):
                words = set(re.findall(r"\w+", "\n".join(self.files.read_source(path).lines)))
                if words >= {"MEMORY", "SEGMENTS", *_segments_in(code)}:
                    return path
        return None


def _segments_in(code: str) -> set[str]:
    return set(re.findall(r'\.segment[ \t]*"(\w+)"', code, FLAGS))


def _has_instructions(text: str) -> bool:
    return bool(re.search(r"[ \t](?:ld[axyh]?|sta|rts|ret)\b", text[:SAMPLE], FLAGS))
