"""The docs' links lead somewhere, and the docs name what the product has."""

import re

import support
from helpers.base.probes import ALL_PROBES

PAGES = [support.ROOT / "README.md", support.ROOT / "SKILL.md", *(support.ROOT / "references").glob("*.md")]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class Pages(support.ScratchCase):
    def test_links_lead_to_files_and_headings(self):
        for page in PAGES:
            for name, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text(encoding="utf-8")):
                target = page.parent / (name or page.name)
                self.assertTrue(target.exists(), f"{page.name}: {name}")
                if anchor:
                    self.assertIn(anchor, anchors(target), f"{page.name}: {name}")

    def test_the_pages_that_the_code_and_the_manual_name_exist(self):
        code = [path for path in support.SCRIPTS.rglob("*") if path.suffix in (".py", ".sh", ".awk", ".cjs")]
        for path in (*code, *PAGES):
            for name in re.findall(r"references/[\w-]+\.md", path.read_text(encoding="utf-8")):
                self.assertTrue((support.ROOT / name).exists(), f"{path.name}: {name}")

    def test_the_readme_lists_every_page(self):
        readme = PAGES[0].read_text(encoding="utf-8")
        self.assertEqual([page.name for page in PAGES[2:] if f"references/{page.name}" not in readme], [])

    def test_every_probe_and_rule_is_explained(self):
        manual = "".join(page.read_text("utf-8") for page in PAGES[2:])
        names = [probe.name for probe in ALL_PROBES if not probe.name.startswith("combined-")]
        self.assertEqual([name for name in names if f"`{name}`" not in manual], [])
        self.assertEqual([probe.rule for probe in ALL_PROBES if f"### `{probe.rule}`" not in manual], [])
