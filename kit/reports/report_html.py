"""A report as one page that needs no other file. It is built as a tree, so text stays text."""

import base64
from collections.abc import Mapping
from dataclasses import replace
from importlib import resources
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement, tostring

from beamkit_asm.diagnostics import count
from beamkit_asm.source import Origin, SourceFile, printable
from kit import outputs
from kit.build import Build
from kit.machine import Machine
from kit.reports import margins, sources
from kit.reports.margins import Margin

if TYPE_CHECKING:
    from kit.reports.report import Report

STYLES = "theme.css", "findings.css", "source.css", "shared-report.css"
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
PICTURE_HEIGHT = 480  # at least


def page(report: "Report", build: Build, machine: Machine) -> bytes:
    return _Page(report, build, machine).render()


def _add(parent: Element, tag: str, text: str = "", kind: str = "", **attributes: str) -> Element:
    child = SubElement(parent, tag, attributes | ({"class": kind} if kind else {}))
    child.text = printable(text)
    return child


def _data_address(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


class _Page:
    def __init__(self, report: "Report", build: Build, machine: Machine) -> None:
        self.report, self.build, self.model = report, build, machine.model
        self.sources = sources.files_of(build.program)
        self.numbers = {name: number for number, name in enumerate(self.sources)}

    def render(self) -> bytes:
        root, report, title = Element("html", lang="en"), self.report, self.build.project.title
        self._head(_add(root, "head"), title)
        body = _add(root, "body")
        _add(body, "h1", title)
        length = f"{count(report.frames, 'frame')}, {count(report.clocks, 'clock')}"
        _add(body, "p", f"{report.machine}: {length}", "quiet")
        top = _add(body, "div", kind="top")
        self._picture(top)
        findings = _add(top, "div", kind="findings")
        self._handlers(findings)
        self._hazards(findings)
        self._timeline(body)
        costs = report.profile or report.trace.costs()
        measured = margins.by_line(costs, self.build.program, report.frames)
        for source in self.sources.values():
            self._source(body, source, measured.get(source.name, {}))
        return b"<!DOCTYPE html>\n" + tostring(root, "unicode", method="html").encode()

    def _head(self, head: Element, title: str) -> None:
        _add(head, "meta", charset="utf-8")
        SubElement(head, "meta", {"http-equiv": "Content-Security-Policy", "content": POLICY})
        _add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
        _add(head, "title", title)
        folder = resources.files("kit") / "live" / "static"
        _add(head, "style").text = "".join((folder / name).read_text("utf-8") for name in STYLES)

    def _picture(self, parent: Element) -> None:
        if (picture := self.model.screen()) is not None:
            scale = -(-PICTURE_HEIGHT // len(picture))
            height, width = len(picture) * scale, picture.shape[1] * scale * self.model.pixel_aspect
            image = _add(parent, "img", kind="picture", alt="The last frame")
            image.set("src", _data_address(outputs.png(picture.repeat(scale, 0).repeat(scale, 1))))
            image.set("style", f"width: {width:.0f}px; aspect-ratio: {width:.0f} / {height}")

    def _timeline(self, parent: Element) -> None:
        if self.model.raster:
            _add(parent, "h2", "Timeline")
            png = replace(self.report.trace.timeline(), title=self.build.project.title).png()
            _add(parent, "img", kind="timeline", alt="The timeline", src=_data_address(png))

    def _handlers(self, parent: Element) -> None:
        _add(parent, "h2", "Handlers")
        if not self.report.rows:
            _add(parent, "p", "No interrupt handler of the program's ran to its end.", "quiet")
            return
        table = _add(parent, "table", kind="handlers")
        headings = _add(table, "tr")
        for heading in "handler", "interrupt", *self.report.rows[0].figures():
            _add(headings, "th", heading)
        for row in self.report.rows:
            cells = _add(table, "tr", kind="branch" if row.handler.within else "")
            self._link(_add(cells, "td"), row.handler.name, row.source)
            for figure in self.report.causes_of(row), *row.figures().values():
                _add(cells, "td", figure)

    def _hazards(self, parent: Element) -> None:
        _add(parent, "h2", "Hazards")
        if not self.report.findings:
            _add(parent, "p", "None.", "quiet")
        for kind, message, source, remedy in self.report.findings:
            note = _add(parent, "div", kind="finding warning")
            _add(note, "b", kind)
            if source:
                name = sources.short_name(source.file, self.build)
                self._link(note, f"{name}:{source.line}", source)
            _add(note, "span", message)
            if remedy:
                _add(note, "p", remedy, "quiet")

    def _source(self, parent: Element, source: SourceFile, measured: Mapping[int, Margin]) -> None:
        _add(parent, "h2", sources.short_name(source.name, self.build))
        listing = _add(parent, "div", kind="listing")
        heading = _add(listing, "div", kind="line heading")
        for kind, text in ("number", "line"), ("cycles", "cycles"), ("clocks", "a frame"):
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
