"""The lines of an assembled program, worked out a routine at a time as they are asked for."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, partial
from pathlib import Path

from gbcore.files.symbols.formats import WLA_DX
from gbcore.files.symbols.places import Place
from gbcore.files.symbols.table import Symbols
from gbcore.program.lines.assembly import wla_syntax
from gbcore.program.lines.assembly.constants import Constants
from gbcore.program.lines.assembly.encoding import MNEMONICS
from gbcore.program.lines.assembly.expansion import Expansion
from gbcore.program.lines.assembly.matching import Fit, Image, fit
from gbcore.program.lines.assembly.project import File, Project, Site
from gbcore.program.lines.files import SourceFiles
from gbcore.program.lines.spans import BANK, Span, SpanIndex


class AssemblyLines:
    """A `LineTable`."""

    def __init__(self, rom: bytes, symbols: Symbols, sources: SourceFiles) -> None:
        is_wla = symbols.toolchain is WLA_DX
        as_wla = partial(wla_syntax.translate, labels=symbols.labels)
        self._project = project = Project(sources, as_wla if is_wla else iter)
        self._labels: dict[str, list[Place]] = defaultdict(list)
        self._names: dict[Place, list[str]] = defaultdict(list)  # of the labels that begin routines
        for at, names in symbols.by_place.items():
            for name in map(wla_syntax.label_name, names) if is_wla else names:
                self._labels[name].append(at)
                if name in project.labels and at[0] >= 0 and at[1] < 2 * BANK:
                    self._names[at].append(name)
        self._labels = dict(self._labels)
        self._places = sorted(self._names)
        self._constants = Constants(project, self._labels)
        self._image = Image(rom, symbols.by_place)
        self._fit, self._under, self._is_whole = cache(self._fit_of), cache(self._spans_under), cache(self._file_fits)

    @property
    def paths(self) -> list[Path]:
        return [path for path, file in self._project.files.items() if self._may_be_built(file)]

    def spans_at(self, at: Place) -> list[Span]:
        index = bisect_right(self._places, at) if at[1] < 2 * BANK else 0
        under = self._under(self._places[index - 1]).spans_at(at) if index else []
        return under or self._irregular.spans_at(at)

    def spans_of(self, path: Path, lines: range) -> list[Span]:
        file = self._project.files[path]
        rows = [max(0, lines.start - 1), *(row for row in file.starts if row + 1 in lines)]
        starts = {start for row in rows for start in self._project.routines_around(Site(file, row))}
        for row, included in file.includes.items():  # what follows an INCLUDE goes on from that file's last routine
            if row < lines.stop:
                starts |= self._last_routines(included, {file})
        found = {span for start in starts for at in self._places_of(start) for span in self._fit(start, at).spans}
        own = [span for span in found if span.source.path == path and span.source.line in lines]
        if not own and any(each.word for each in file.statements[rows[0] : lines.stop - 1]):
            own = self._irregular.spans_of(path, lines)  # a LOAD, a loop or a macro may lead here from elsewhere
        return [span for span in own if span in self.spans_at(span.place)]

    def lacks_code(self, path: Path, lines: range) -> bool:
        file = self._project.files.get(path)
        skipped = file.statements[lines.start - 1 : lines.stop - 1] if file else ()
        return any(each.key in (*MNEMONICS, "section", "endm", "endc") for each in skipped)

    def _last_routines(self, file: File, seen: set[File]) -> set[Site]:
        last = max(file.starts, default=-1)
        found = {Site(file, last)} if file.starts else set()
        for row, included in file.includes.items():
            if row > last and included not in seen:
                found |= self._last_routines(included, seen | {file})
        return found

    def _places_of(self, start: Site) -> list[Place | None]:
        """Where a routine may begin. A section, or a label that is not in the build, tells its own place."""
        return [*self._labels.get(start.file.starts[start.row], [None])]

    def _fit_of(self, start: Site, at: Place | None) -> Fit:
        return fit(Expansion(self._project, self._constants, self._labels).follow(start, at), self._image)

    def _may_be_built(self, file: File) -> bool:
        return not file.required_labels or any(label in self._labels for label in file.required_labels)

    def _file_fits(self, file: File) -> bool:
        """Whether nothing in a file contradicts the build."""
        if not all(label in self._labels for label in file.required_labels):
            return False
        starts = (Site(file, row) for row, label in file.starts.items() if label in self._labels)
        return all(any(self._fit(start, at).whole for at in self._places_of(start)) for start in starts)

    def _spans_under(self, at: Place) -> SpanIndex:
        """The spans of the routines that begin at a place."""
        spans: list[Span] = []
        for name in self._names[at]:
            sites = [site for site in self._project.labels[name] if self._may_be_built(site.file)]
            if len(self._labels[name]) == 1:
                nearest = self._project.sources.nearest(site.file.path for site in sites)
                sites = [site for site in sites if site.file.path in nearest]
            elif sum(len(site.file.included_at) or 1 for site in sites) < len(self._labels[name]):
                continue  # one of its namesakes has no source here, and may look the same
            fits = {site: self._fit(site, at) for site in sites}
            if len(fits) > 1:
                fits = {site: each for site, each in fits.items() if each.whole and self._may_be_at(site, at)}
            spans += (span for site in self._likeliest(fits) for span in fits[site].spans)
        return SpanIndex(spans)

    def _may_be_at(self, site: Site, at: Place) -> bool:
        """Whether a label with namesakes is at a place, if a label with none comes before it in its section."""
        file, row, names = site.file, site.row, list[str]()
        while len(places := self._labels.get(file.starts[row], [])) > 1:
            names.append(file.starts[row])
            before = file.start_before(row - 1)
            if before is None or Site(file, before) in self._project.irregular_routines:
                return True
            row = before
        for name in reversed(names) if places else ():
            places = [min((each for each in self._labels[name] if each >= places[0]), default=places[0])]
        return places in ([], [at])

    def _likeliest(self, sites: Iterable[Site]) -> list[Site]:
        """Of routines that all fit the same bytes, those in files that fit as a whole: not in an old copy."""
        sites = list(sites)
        if len({site.file for site in sites}) < 2:
            return sites
        return [site for site in sites if self._is_whole(site.file)] or sites

    @cached_property
    def _irregular(self) -> SpanIndex:
        """The spans that no label leads to: at the start of a section, in RAM, or under a label that a macro made."""
        starts = [start for start in self._project.irregular_routines if self._may_be_built(start.file)]
        fits = {(start, at): self._fit(start, at) for start in starts for at in self._places_of(start)}
        claims = {span: start for (start, at), each in fits.items() if each.whole or at for span in each.spans}
        index = SpanIndex(claims)
        kept = []
        for span, start in claims.items():
            rivals = [claims[each] for each in index.spans_at(span.place) if each.copied_from is None]
            nearest = self._project.sources.nearest(each.file.path for each in rivals)
            if len(rivals) < 2 or start in self._likeliest(each for each in rivals if each.file.path in nearest):
                kept.append(span)
        return SpanIndex(kept)
