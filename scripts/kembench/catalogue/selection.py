"""Which implementations a command works on."""

from dataclasses import dataclass, field
from pathlib import Path

from kembench.catalogue.external import folder
from kembench.catalogue.load import load
from kembench.catalogue.suites import suite_patterns
from kembench.model.scheme import Implementation
from kembench.util.errors import UsageError
from kembench.util.names import match_names, split


@dataclass(frozen=True)
class Selection:
    kems: list[str] = field(default_factory=list)
    implementations: list[str] = field(default_factory=list)
    suites: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    added: list[Path] = field(default_factory=list)

    def resolve(self) -> list[Implementation]:
        """The implementations that --kem, --suite or --add names, filtered by --impl and
        --category. The filters never drop every implementation of an external folder."""
        catalogue = load()
        added = folder.load(self.added, {each.scheme for each in catalogue})
        patterns = self.kems + suite_patterns(self.suites)
        names = [each.scheme for each in catalogue + added]
        schemes = match_names(patterns or suite_patterns(["default"]), names, "scheme")
        chosen = [each for each in catalogue if each.scheme in schemes]

        if self.implementations:
            names = [each.name for each in chosen + added]
            wanted = match_names(self.implementations, names, "implementation of these schemes")
            chosen = [each for each in chosen if each.name in wanted]
            matched = {each.scheme for each in added if each.name in wanted}
            added = [each for each in added if each.name in wanted or each.scheme not in matched]
        if split(self.categories):
            wanted = match_names(self.categories, list("12345"), "category")
            chosen = [each for each in chosen if str(each.info.category) in wanted]
        if not chosen + added:
            raise UsageError("Nothing is selected. `kembench list` shows schemes and categories.")
        return chosen + added
