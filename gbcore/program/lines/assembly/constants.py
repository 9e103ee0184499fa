"""The value that a symbol has at a place in the source, where the project's text and its symbol file make it sure."""

import re
from collections.abc import Mapping, Sequence

from gbcore.files.symbols.places import Place
from gbcore.program.lines.assembly import values
from gbcore.program.lines.assembly.project import Project, Site
from gbcore.program.lines.assembly.values import Value

_WORD = re.compile(r"(?<![\w.$#@\"'])[A-Za-z_][\w#$@]*")


class Constants:
    """Works out each definition when it is first needed."""

    def __init__(self, project: Project, labels: Mapping[str, Sequence[Place]]) -> None:
        self._project, self._labels = project, labels
        self._values: dict[Site, Value] = {}
        self._unbuilt = project.labels.keys() - labels.keys() - project.definitions.keys()

    def names_new_label(self, text: str, site: Site) -> bool:
        """Whether an operand has a label that has been written since the build."""
        return any(
            name in each.file.required_labels and each.file in self._project.assembled_with(site.file)
            for name in self._unbuilt.intersection(_WORD.findall(text))
            for each in self._project.labels[name]
        )

    def value(self, name: str, site: Site) -> Value:
        """A constant's value, or a label's address."""
        if name in self._project.definitions and (sites := self._definitions(name, site)):
            found = {self._value_of(each) for each in sites}
            value = found.pop() if len(found) == 1 and name not in self._project.changing else None
            # A number that no INCLUDE leads to may as well have come from the command line.
            return value if isinstance(value, str) or sites[0].file in self._project.assembled_with(site.file) else None
        places = self._labels.get(name, ())
        return places[0][1] if len(places) == 1 else None

    def string(self, name: str, site: Site) -> str | None:
        """The text of a string constant."""
        sites = self._project.definitions.get(name)
        value = self.value(name, site) if sites and sites[0].statement.operator == "equs" else None
        return value if isinstance(value, str) else None

    def _definitions(self, name: str, site: Site) -> list[Site]:
        """Those that may be the one in force."""
        sites = self._project.seen_from(site.file, self._project.definitions[name])
        before = [each for each in sites if each.file is site.file and each.row < site.row]
        if before and self._project.clause_ends.get(before[-1], site.row) >= site.row:
            before = before[-1:]
        return before + [each for each in sites if each.file is not site.file]

    def _value_of(self, site: Site) -> Value:
        if site not in self._values:
            self._values[site] = None  # while it is worked out, so that a circle ends
            if site.statement.operator in ("equ", "equs", "="):
                text = values.interpolate(site.statement.rest, lambda name: self.value(name, site))
                text = values.expand(text, lambda name: self.string(name, site))
                value = values.evaluate(text, lambda name: self.value(name, site))
                self._values[site] = value if isinstance(value, str) == (site.statement.operator == "equs") else None
        return self._values[site]
