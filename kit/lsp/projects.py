"""Which project each open file belongs to, and each project's latest build.

Only the thread that builds may change these.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from beamkit_asm import letter_case
from beamkit_asm.dialects import Dialect
from beamkit_asm.files import Files
from kit.lsp import guessing, snapshot
from kit.lsp.documents import Document, Documents, path_of
from kit.lsp.measuring.results import Measurement
from kit.lsp.names import Names
from kit.lsp.recipes import Recipe
from kit.lsp.snapshot import Snapshot
from kit.project import kit_toml

FIRST_LINES = 100


class OpenProject:
    def __init__(self, recipe: Recipe, parent: "OpenProject | None" = None) -> None:
        self.recipe, self.parent = recipe, parent  # a file that is built alone has a parent
        self.snapshot = Snapshot(recipe)
        self.last_valid: Snapshot | None = None
        self.last_names: Sequence[Names] = ()  # which may be of an earlier snapshot
        self.ready_names: Sequence[Names] = ()  # the latest whose entries any thread may read
        self.revision = 0  # counts the changes to what it reads
        self.measurement: Measurement | None = None
        self._buffers: Mapping[Path, str] | None = None  # that the snapshot is of
        self._is_named = False
        self._has_read_changes = False  # from the disk, that the editor has not been told of
        self._members: set[Path] = set()
        self._stamps: list[object] = []

    def update(self, documents: Documents, is_cancelled: Callable[[], bool]) -> None:
        if self._buffers is None or self._has_changed(documents):
            self._take(documents, is_cancelled, snapshot.if_cheap)
            self.revision += 1

    def names(self, documents: Documents, is_cancelled: Callable[[], bool]) -> Sequence[Names]:
        """Each stage's names. A build that left out the index, to be quicker, is done again."""
        if not self.snapshot.has_index:
            inputs = self.snapshot.inputs
            self._take(documents, is_cancelled, snapshot.always)
            self._has_read_changes |= self.snapshot.inputs != inputs
        if not self._is_named:
            self.last_names, self._is_named = list(map(Names, self.snapshot.stages)), True
        return self.last_names

    def has(self, path: Path, documents: Documents, is_cancelled: Callable[[], bool]) -> bool:
        """A file stays a part of the build while an error may be all that keeps it out."""
        if path in self._members or self.snapshot.settings is None:
            return True
        return any(each.has(path) for each in self.names(documents, is_cancelled))

    def _has_changed(self, documents: Documents) -> bool:
        """Whether an open file differs from what was built. Opening a file is not a change."""
        old, new = self._buffers or {}, documents.buffers
        paths = [it for it in old.keys() | new.keys() if old.get(it) != new.get(it)]
        inputs = self.snapshot.inputs if self.snapshot.paths.intersection(paths) else {}
        touched = {name: data for name, data in inputs.items() if path_of(name) in paths}
        is_skipped = any(each.has_skipped(path) for each in self.last_names for path in paths)
        if is_skipped or not Files(buffers=new).are_unchanged(touched):
            return True
        self._buffers = new
        return False

    def _take(
        self,
        documents: Documents,
        is_cancelled: Callable[[], bool],
        wants_index: Callable[[Dialect], bool],
    ) -> None:
        buffers = documents.buffers
        self.snapshot = latest = snapshot.take(
            self.recipe, buffers, is_cancelled, wants_index=wants_index, earlier=self.snapshot
        )
        self._buffers, self._is_named = buffers, False
        if latest.is_valid:
            self.last_valid, self._members = latest, set()
        self._members |= latest.sources.keys()

    def look_at_disk(self) -> bool:
        """Whether another program has changed a file that it reads."""
        inputs, earlier = self.snapshot.inputs, self._stamps
        self._stamps = list(map(_stamp_of, inputs))
        is_same = self._stamps == earlier or Files(buffers=self._buffers).are_unchanged(inputs)
        if is_same and not self._has_read_changes:
            return False
        self._buffers, self._has_read_changes = None, False
        return True


def _stamp_of(path: Path) -> object:
    if letter_case.is_search(path):
        return letter_case.result_of(path)
    with suppress(OSError, ValueError):
        return (status := path.stat()).st_size, status.st_mtime_ns
    return None


class Projects:
    def __init__(self) -> None:
        self.roots: Sequence[Path] = ()  # the editor's folders
        self.by_recipe: dict[Recipe, OpenProject] = {}
        self._guesses: dict[tuple[Path, str | None], Recipe] = {}
        self._folders: dict[Path, Path | None] = {}  # of each file's kit.toml

    def of(
        self, document: Document, documents: Documents, is_cancelled: Callable[[], bool]
    ) -> OpenProject:
        """A file's project, brought up to date. Raises Cancelled."""

        def updated(recipe: Recipe, parent: OpenProject | None = None) -> OpenProject:
            project = self.by_recipe.setdefault(recipe, OpenProject(recipe, parent))
            project.update(documents, is_cancelled)
            return project

        folder = self._folders[document.spelling] = kit_toml.nearest_project(document.spelling)
        if folder and document.path.name == kit_toml.FILE_NAME:
            return updated(Recipe(folder))
        others = [each for each in self.by_recipe if each.file is None]
        for recipe in dict.fromkeys([Recipe(folder), *others] if folder else others):
            is_likely = (
                recipe.folder == folder or document.path in self.by_recipe[recipe].snapshot.sources
            )
            if is_likely and updated(recipe).has(document.path, documents, is_cancelled):
                return self.by_recipe[recipe]
        if folder:
            return updated(Recipe(folder, document.spelling), self.by_recipe[Recipe(folder)])
        return updated(self.guess_for(document, documents))

    def guess_for(self, document: Document, documents: Documents) -> Recipe:
        """The guess is made again after a save, or when a new file begins to show its dialect."""
        path = document.spelling
        key = path, guessing.dialect_of(path, "\n".join(document.lines[:FIRST_LINES]))
        if key not in self._guesses:
            root = next((each for each in self.roots if path.is_relative_to(each)), path.parent)
            self._guesses[key] = guessing.recipe_for(path, root, documents.buffers)
        return self._guesses[key]

    def forget_guesses(self) -> None:
        self._guesses = {}

    def keep_only(self, wanted: Sequence[OpenProject]) -> None:
        kept = [*wanted, *(each.parent for each in wanted if each.parent)]
        self.by_recipe = {each.recipe: each for each in kept}

    def look_at_disk(self) -> bool:
        """Whether any project's files have changed on disk, or a kit.toml has come or gone."""
        earlier = self._folders
        self._folders = {path: kit_toml.nearest_project(path) for path in earlier}
        changed = [each.look_at_disk() for each in self.by_recipe.values()]
        return any(changed) or self._folders != earlier
