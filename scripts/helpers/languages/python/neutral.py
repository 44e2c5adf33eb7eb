"""The neutral edits. Where two in a bundle insert at the same place, the earlier comes first."""

from __future__ import annotations

from helpers.languages.interface import Edit
from helpers.languages.python import comments, layout, renaming, spelling
from helpers.languages.python.rewriting import Plan, Rewrite, patching
from helpers.languages.suppressions import suppressions_for

EXPAND, COMPRESS = "expand", "compress"


def _edit(name: str, probe: str, what: str, plan: Plan, bundle: str = "") -> Edit:
    return Edit(name, probe, what, patching(plan), bundle)


# fmt: off
EDITS = (
    _edit("comments-removed", "comments-removed", "removing the comments", comments.removed, COMPRESS),
    _edit("parentheses-added", "parentheses", "putting conditions and values in parentheses",
          spelling.parentheses_added, EXPAND),
    _edit("parentheses-removed", "parentheses", "removing redundant parentheses",
          spelling.parentheses_removed, COMPRESS),
    _edit("double-quotes", "quotes", "changing single quotes to double",
          spelling.quoted_with(b'"'), EXPAND),
    _edit("single-quotes", "quotes", "changing double quotes to single",
          spelling.quoted_with(b"'"), COMPRESS),
    Edit("longer-names", "local-names", "making local names longer",
         Rewrite(renaming.longer), EXPAND),
    Edit("shorter-names", "local-names", "making local names shorter",
         Rewrite(renaming.shorter), COMPRESS),
    _edit("header-comment", "comments", "adding a comment at the top",
          comments.at_top(b"# A note on this module.\n"), EXPAND),
    # In no bundle: a tool that obeys these would hide what the other edits do to it.
    comments.suppression(
        "header-directives", "comments", [row for row in suppressions_for("Python") if row.level == "file"],
    )._replace(what="adding comments at the top that tell tools to skip the file", placebo=None),
    _edit("blank-lines-added", "blank-lines", "adding blank lines", layout.blank_lines_added, EXPAND),
    _edit("blank-lines-removed", "blank-lines", "removing blank lines", layout.blank_lines_removed, COMPRESS),
    _edit("code-comments", "comments", "adding comments that hold keywords and code",
          comments.between_statements(
              b"# if this and that or else, for each while we try, return",
              b"# def old(a, b): return a if a > b else b",
              b"# TODO: class Old: import os; print(lambda x: x + 1)  # FIXME",
          ), EXPAND),
    _edit("punctuated-comments", "comments", "adding comments that hold quotes and brackets",
          comments.between_statements(b"# it's \"\"\" open ( [ {", b"# } ] ) \" shut ''' /*"), EXPAND),
    _edit("backslash-comments", "comments", "adding comments that end in a backslash",
          comments.between_statements(b"# see C:\\notes\\"), EXPAND),
    _edit("trailing-comments", "comments", "adding comments at the ends of lines",
          comments.after_statements(b"# if needed, or else not", b"# that's (one more", b"# note:"), EXPAND),
    _edit("trailing-space-added", "trailing-space", "adding spaces at the ends of lines",
          layout.trailing_space_added, EXPAND),
    _edit("trailing-space-removed", "trailing-space", "removing spaces at the ends of lines",
          layout.trailing_space_removed, COMPRESS),
    _edit("wide-indent", "indentation", "indenting by eight spaces", layout.indented_with(b" " * 8), EXPAND),
    _edit("narrow-indent", "indentation", "indenting by two spaces", layout.indented_with(b"  "), COMPRESS),
    _edit("tab-indent", "indentation", "indenting with tabs", layout.indented_with(b"\t")),
    Edit("line-ends", "line-ends", "switching between LF and CRLF line ends",
         Rewrite(layout.line_ends_switched), EXPAND),
    _edit("final-newline", "final-newline", "removing the final newline, or adding a missing one",
          layout.final_newline_switched, COMPRESS),
    _edit("lines-wrapped", "wrapping", "wrapping signatures and calls", layout.wrapped, EXPAND),
    _edit("lines-joined", "wrapping", "joining wrapped lines", layout.joined, COMPRESS),
    _edit("bodies-inlined", "wrapping", "moving one-line blocks up behind their colons",
          layout.bodies_inlined, COMPRESS),
    _edit("semicolons-added", "semicolons", "joining statements with semicolons",
          layout.semicolons_added, COMPRESS),
    # In no bundle: its new lines copy an indentation that the bundles change.
    _edit("semicolons-removed", "semicolons", "splitting lines at their semicolons",
          layout.semicolons_removed),
)
# fmt: on
