"""The docs' links lead somewhere, and the docs name what the product has."""

import re

import support
from helpers.base.probes import ALL_PROBES

PAGES = [support.ROOT / "README.md", support.ROOT / "SKILL.md", *(support.ROOT / "references").glob("*.md")]


class Pages(support.ScratchCase):
    def test_links_lead_to_files(self):
        for page in PAGES:
            for target in re.findall(r"\]\(([^)#:]+)[#)]", page.read_text(encoding="utf-8")):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

    def test_the_readme_lists_every_page(self):
        readme = PAGES[0].read_text(encoding="utf-8")
        self.assertEqual([page.name for page in PAGES[2:] if f"references/{page.name}" not in readme], [])

    def test_every_probe_and_rule_is_explained(self):
        manual = "".join(page.read_text("utf-8") for page in PAGES[2:])
        names = [probe.name for probe in ALL_PROBES if not probe.name.startswith("combined-")]
        self.assertEqual([name for name in names if f"`{name}`" not in manual], [])
        self.assertEqual([probe.rule for probe in ALL_PROBES if f"### `{probe.rule}`" not in manual], [])
