"""Which artifacts get which probes: the sample, a few focus artifacts, and built-in input."""

from __future__ import annotations

from functools import lru_cache

from helpers.base.textfiles import read_bytes
from helpers.inputs.corpus.artifacts import Artifact, corpus_facts, sample
from helpers.languages import MAYBE_RECORDS, by_content, for_suffix
from helpers.languages.interface import Language
from helpers.search.planner import Planner

_FOCUS_BYTES = 20_000
_LANGUAGES_LIMIT = 8
ONLY_ONE = "needs several artifacts, and a project is one; set corpus_unit to file for this"


@lru_cache(maxsize=None)
def _folder_language(suffix: str, project: str, glob: str | None) -> Language:
    if project:
        from helpers.search.project_language import ProjectLanguage
        from helpers.trees.patches import decode

        return ProjectLanguage(for_suffix(suffix), decode(read_bytes(project)), glob)
    from helpers.search.folders import FolderLanguage

    return FolderLanguage(for_suffix(suffix))


class Subjects:
    def __init__(self, planner: Planner) -> None:
        self.planner, self.facts = planner, corpus_facts(planner.run)
        self.is_project = planner.settings["corpus_unit"] == "project"
        self.are_folders = planner.settings["corpus_unit"] != "file"
        self.starts_inside = bool(self.is_project and self.facts["project"]["cwd"])
        self.sample = [self._by_content(artifact) for artifact in sample(planner.run)]
        self.editable = [artifact for artifact in self.sample if artifact.editable]
        # Why no edit can be tested, if preflight found that the metric needs the artifact's real place.
        self.why_no_edits: str = self.facts.get("why_no_edits", "")
        self._languages: list[Language] = []

    def _by_content(self, artifact: Artifact) -> Artifact:
        if self.are_folders or artifact.suffix not in MAYBE_RECORDS or not artifact.editable:
            return artifact
        key = f"layout of {artifact.subject}"
        return artifact._replace(
            suffix=self.planner.remember(key, lambda: by_content(artifact.suffix, self.read(artifact)))
        )

    def language(self, artifact: Artifact) -> Language:
        if not self.are_folders:
            return for_suffix(artifact.suffix)
        project = self.sample[0].copy if self.is_project else ""
        return _folder_language(artifact.suffix, project, self.planner.settings["corpus_glob"])

    def languages(self) -> list[Language]:
        """One for each language of the sample, under its commonest suffix; the commonest first."""
        if self._languages:
            return self._languages
        groups: dict[str, list[Artifact]] = {}
        for artifact in self.sample:
            groups.setdefault(artifact.suffix, []).append(artifact)
        by_name: dict[str, Language] = {}
        for group in sorted(groups.values(), key=len, reverse=True):
            by_name.setdefault(self.language(group[0]).name, self.language(group[0]))
        self._languages = list(by_name.values())[:_LANGUAGES_LIMIT]
        return self._languages

    def read(self, artifact: Artifact) -> bytes:
        return read_bytes(artifact.source)

    def built_in(self, language: Language, title: str, data: bytes) -> Artifact:
        name = "specimen" + ("" if self.are_folders else language.suffix)
        name = self.sample[0].row().name if self.is_project else name
        subject = f"{title} (built in{', ' + language.name if self.languages()[1:] else ''})"
        return Artifact(
            subject, name, len(data), language.suffix, built_in=True, reduced=self.planner.store(data)
        )

    def specimens(self) -> list[Artifact]:
        made = [] if self.why_no_edits else [(language, language.specimen()) for language in self.languages()]
        return [self.built_in(language, "a specimen", data) for language, data in made if data]

    def focus(self) -> list[Artifact]:
        """The artifacts on which each edit is tried alone: the specimens, and two of middling size."""
        pool = self.editable or self.sample
        pool = [artifact for artifact in pool if artifact.size <= _FOCUS_BYTES] or pool[:2]
        return self.specimens() + list(dict.fromkeys([pool[len(pool) * 2 // 5], pool[len(pool) * 4 // 5]]))

    def corpus_row_target(self, artifact: Artifact) -> str:
        real = not (artifact.built_in or artifact.reduced)
        return "in-place" if real and self.planner.settings["metric_in_place"] else ""

    def unsupported(self, needs: str) -> str:
        """Why a check has nothing to try, and what would turn it on."""
        if self.why_no_edits:
            return self.why_no_edits
        kinds = self.facts["language"]
        return f"no built-in edits for {kinds} files; {needs}"
