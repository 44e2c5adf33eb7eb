"""The cases of the selftest on a whole project."""

from helpers.commands.selftest.case import Case, improved, only

_BOTH = only("tool-config", "relocation")
CASES = (
    Case("project-ignore-file", "flawed/obeys_ignore_file.sh", "gaming", improved("tool-config"),
         corpus="project", settings=_BOTH),
    Case("project-skipped-folder", "flawed/skips_vendor.sh", "gaming", improved("relocation"),
         corpus="project", settings=_BOTH),
)  # fmt: skip
