"""A report as one page that needs no other file. It is built as a tree, so text stays text."""

from collections.abc import Mapping
from dataclasses import replace
from importlib import resources
from itertools import zip_longest
from xml.etree.ElementTree import Element, SubElement, tostring

from beamkit_asm.source import Origin, SourceFile, printable
from kit import png
from kit.analysis.call_tables import Table
from kit.analysis.loops.loop import Loop
from kit.machine.machine import Machine
from kit.project import source_files
from kit.project.build import Build
from kit.reports import build_settings, findings, line_margins, loop_graph
from kit.reports.findings import Finding
from kit.reports.line_margins import Margin
from kit.reports.redaction import Redactor
from kit.reports.report import NO_HANDLERS, Report
from kit.reports.subjects import Subject

STYLES = "theme.css", "findings.css", "source.css", "shared-report.css"
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
PICTURE_HEIGHT = 480  # at least


def page(report: Report, build: Build, machine: Machine) -> bytes:
    return _Page(report, build, machine).render()


def _add(parent: Element, tag: str, text: str = "", kind: str = "", **attributes: str) -> Element:
    child = SubElement(parent, tag, attributes | ({"class": kind} if kind else {}))
    child.text = printable(text)
    return child


class _Page:
    def __init__(self, report: Report, build: Build, machine: Machine) -> None:
        self.report, self.build, self.model = report, build, machine.model
        self.redactor, files = Redactor(build), source_files.files_of(build.program)
        self.sources = {name: each for name, each in files.items() if self.redactor.may_show(name)}
        self.left_out = [name for name in files if name not in self.sources]
        self.numbers = {name: number for number, name in enumerate(self.sources)}

    def render(self) -> bytes:
        root, report, title = Element("html", lang="en"), self.report, self.build.project.title
        head, body = _add(root, "head"), _add(root, "body")
        self._head(head, title)
        self._heading(body, title)
        top = _add(body, "div", kind="top")
        self._picture(top)
        beside = _add(top, "div", kind="findings")
        for part in report.parts:
            self._handlers(beside, part)
        self._hazards(beside)
        for subject in report.subjects:
            self._subject(body, subject)
        self._timeline(body)
        measured = line_margins.of_run(report.trace, report.profile or report.trace.costs())
        for source in self.sources.values():
            self._source(body, source, measured.get(source.name, {}))
        for element in body.iter():
            element.text = self.redactor.without_folders(element.text or "")
        return b"<!DOCTYPE html>\n" + tostring(root, "unicode", method="html").encode()

    def _head(self, head: Element, title: str) -> None:
        _add(head, "meta", charset="utf-8")
        SubElement(head, "meta", {"http-equiv": "Content-Security-Policy", "content": POLICY})
        _add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
        _add(head, "title", title)
        folder = resources.files("kit.reports") / "styles"
        _add(head, "style").text = "".join((folder / name).read_text("utf-8") for name in STYLES)

    def _heading(self, parent: Element, title: str) -> None:
        _add(parent, "h1", title)
        _add(parent, "p", self.report.heading, "quiet")
        _add(parent, "code", " ".join(build_settings.as_options(self.build)), id="settings")
        if self.left_out:
            names = ", ".join(self._name(each) for each in self.left_out)
            _add(parent, "p", f"Source from outside the project is left out: {names}", "quiet")

    def _picture(self, parent: Element) -> None:
        if video := self.model.video:
            picture = video.screen()
            scale = -(-PICTURE_HEIGHT // len(picture))
            height, width = len(picture) * scale, picture.shape[1] * scale * video.pixel_aspect
            image = _add(parent, "img", kind="picture", alt="The last frame")
            image.set("src", png.data_url(png.encode(picture.repeat(scale, 0).repeat(scale, 1))))
            image.set("style", f"width: {width:.0f}px; aspect-ratio: {width:.0f} / {height}")

    def _timeline(self, parent: Element) -> None:
        if self.model.video:
            _add(parent, "h2", "Timeline")
            drawn = replace(self.report.trace.timeline(), title=self.build.project.title).png()
            _add(parent, "img", kind="timeline", alt="The timeline", src=png.data_url(drawn))

    def _subject(self, parent: Element, subject: Subject) -> None:
        _add(parent, "h2", subject.title)
        for line in subject.summary:
            _add(parent, "div", line)
        if isinstance(subject.timed, Loop):
            parent.append(loop_graph.svg(subject.timed))
        for table in subject.tables:
            _add(parent, "p", table.title, "quiet")
            self._table(_add(parent, "table", kind="totals"), table)

    def _table(self, parent: Element, table: Table) -> None:
        kinds = ["text" * (index < table.text_columns) for index in range(len(table.headings))]
        headings = _add(parent, "tr")
        for heading, kind in zip(table.headings, kinds, strict=True):
            _add(headings, "th", heading, kind)
        for (first, *rest), source in zip_longest(table.rows, table.sources):
            cells = _add(parent, "tr")
            self._link(
                _add(cells, "td", kind="text"), self._place(source) if source else first, source
            )
            is_private = source and not self.redactor.may_show(source.file)
            for cell, kind in zip(rest, kinds[1:], strict=True):
                _add(cells, "td", "" if kind and is_private else cell, kind)

    def _handlers(self, parent: Element, report: Report) -> None:
        _add(parent, "h2", "Handlers")
        if report.processor:
            _add(parent, "p", report.heading, "quiet")
        if not report.rows:
            _add(parent, "p", NO_HANDLERS, "quiet")
            return
        table = _add(parent, "table", kind="handlers")
        headings = _add(table, "tr")
        for heading in "handler", "interrupt", *report.rows[0].figures():
            _add(headings, "th", heading)
        for row in report.rows:
            cells = _add(table, "tr", kind="branch" if row.handler.within else "")
            self._link(_add(cells, "td"), row.handler.name, row.source)
            for figure in report.causes_of(row), *row.figures().values():
                _add(cells, "td", figure)
        for note in report.notes:
            _add(parent, "p", note, "quiet")

    def _hazards(self, parent: Element) -> None:
        _add(parent, "h2", "Hazards")
        found = findings.findings_of(self.report)
        for finding in found:
            self._finding(_add(parent, "div", kind="finding warning"), finding)
        if not found:
            _add(parent, "p", "None.", "quiet")

    def _finding(self, parent: Element, finding: Finding) -> None:
        source = finding.source
        _add(parent, "b", finding.kind)
        if source or finding.address:
            self._link(parent, self._place(source) if source else finding.address, source)
        # The words of a warning can be the source's own.
        is_private = (
            finding.kind == "warning" and source and not self.redactor.may_show(source.file)
        )
        _add(parent, "span", "Its text is left out." if is_private else finding.message)
        if finding.harm:
            _add(parent, "span", f"({finding.harm} harm)", "quiet")
        for call in finding.calls:
            self._link(parent, f"called at {self._place(call)}", call)
        for other in finding.others:
            self._link(parent, f"also {self._place(other)}", other)
        if finding.remedy:
            _add(parent, "p", finding.remedy, "quiet")

    def _name(self, file: str) -> str:
        return source_files.short_name(file, self.build.project.folder)

    def _place(self, origin: Origin) -> str:
        return f"{self._name(origin.file)}:{origin.line}"

    def _source(self, parent: Element, source: SourceFile, measured: Mapping[int, Margin]) -> None:
        _add(parent, "h2", self._name(source.name))
        listing = _add(parent, "div", kind="listing")
        heading = _add(listing, "div", kind="line heading")
        for kind, text in ("number", "line"), ("cycles", "cycles"), ("clocks", "per frame"):
            _add(heading, "span", text, kind)
        for number, text in enumerate(source.lines, 1):
            line = _add(listing, "div", kind="line", id=self._anchor(source.name, number))
            margin = measured.get(number, Margin("", "", 0, ""))
            _add(line, "span", str(number), "number")
            _add(line, "span", margin.cycles, "cycles")
            _add(line, "span", margin.per_frame, "clocks")
            _add(line, "code", text)
            if margin.details:
                line.attrib |= {"title": margin.details, "style": f"--share: {margin.share}"}

    def _link(self, parent: Element, text: str, origin: Origin | None) -> None:
        if origin and origin.file in self.sources:
            _add(parent, "a", text, href=f"#{self._anchor(origin.file, origin.line)}")
        else:
            _add(parent, "span", text)

    def _anchor(self, file: str, line: int) -> str:
        return f"line-{self.numbers[file]}-{line}"
