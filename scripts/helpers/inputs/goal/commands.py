"""Find the one shell command in a field or a section of a goal file."""

from __future__ import annotations

import re
import shutil

from helpers.base.errors import HarnessError, clipped
from helpers.inputs.goal import labels
from helpers.inputs.goal.outline import Entry, Piece

SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")
SHELLS = ("sh", "bash", "shell", "zsh", "console", "shell-session")
_OUTPUT = re.compile(r'\s*(?:\{\s*"\w+"\s*:|[-0-9.]+\s*$)')  # a block that shows what the command prints
_NOTHING = re.compile(
    r"[-–—]*|[_*]+\(.*\)[_*]+|[_*(\[`]*(?:none|n/a|null|tbd|todo|optional|not set|[无無])(?![\w/-]|\.\w).*",
    re.I,
)
_SENTENCE = re.compile(
    r"(?i:.*\s(?:must|should|shall|cannot|remains?|stays?|still|needs? to|has to|have to)\s+\w)"
    r"|(?i:all|no|the|every|each|any|existing|never|don't|do not|must|keep|ensure|make sure|tests)\s"
    r"|[^\x00-\x7f][^./]*(?:\s|$)|[0-9.]+%|[\w -]+(?:[<>]=|[≤≥])|\w+ ?[<>] ?[0-9.]*[0-9] ?(?:%|[a-z]*$)"
)
_SHELL_SYNTAX = re.compile(r"\s--?[a-z]|&&|\s\||\$\(|^(?:\$ |\.{0,2}/|\[|\w+=|[a-z]\S* \S*[./]\w)")
# What stands before a code span that only explains the command: an open bracket, or words such as "it runs".
_REMARK = re.compile(
    r"(?i)\((?!and |then |also |plus )[^()]*$|\b(?:runs|calls|wraps|uses|invokes|not|never|like|e\.g\.,?) $"
)


def is_prose(entry: Entry) -> bool:
    """Whether a field is a sentence and no command. In doubt it is a command, as that fails visibly."""
    if not entry.pieces or any(piece.fence is not None for piece in entry.pieces):
        return False
    first = re.sub("^" + labels.BULLET, "", entry.pieces[0].text).strip("*_ ")
    words = re.sub(r"""(?<!\w)(["']).*?\1""", "", SPAN.sub("It", first))
    capital = re.fullmatch(r"([A-Z][a-z]+)(?: (?![\w-]*[./]\w)\S+){2,}", words)
    sentence = _SENTENCE.match(words) or (capital and first[0] != "`" and not shutil.which(capital[1]))
    if not sentence or _SHELL_SYNTAX.search(words) or (first.endswith(":") and "`" not in entry.text):
        return False
    return not any(map(_is_run, SPAN.finditer(entry.text)))


def _is_run(span: re.Match[str]) -> bool:
    """Whether a code span in a sentence is a command, and not a name or an expression."""
    code, before, after = span[2].strip(), span.string[: span.start()], span.string[span.end() :]
    if re.match(r"[\w./-]+ (?![<>=!≤≥])|\w+=\S* \w|\./.*[^/]$|\S+\.sh$|\[ ", code):
        return True
    told = re.search(r"(?i)(?:\brun|\buse|:) $", before) or re.match(
        r" (?:\w+ ){0,2}(?:pass|succeed|exit|green)", after
    )
    subject = re.match(" (?:must|should|stays|remains|is) ", after)  # "`sort` must stay stable"
    return bool(re.fullmatch(r"[\w-]+", code) and (told or (shutil.which(code) and not subject)))


def is_blank(text: str) -> bool:
    """Whether a value is a template's way to say that there is none."""
    return _NOTHING.fullmatch(text.strip()) is not None


def read_command(entry: Entry) -> str:
    blocks = [piece for piece in entry.pieces if piece.fence is not None]
    lines = [piece for piece in entry.pieces if piece.fence is None]
    shell = _shell_blocks(blocks)
    if shell:
        return _without_prompts(_only(shell).text)
    if blocks and not SPAN.search("".join(piece.text for piece in lines)):
        raise HarnessError("its code block is not a shell command; put one in a block that opens with ```sh")
    if not lines or is_blank(lines[0].text):
        return ""
    indented = [piece.text for piece in lines if re.match(r"(?: {4}|\t)\s*[^-*`\s]", piece.text)]
    if indented and lines[0].line != entry.line:
        return _without_prompts(re.sub(r"(?m)^(?: {4}|\t)", "", "\n".join(indented)))
    return _inline(_only(_likeliest(lines)).text)


def looks_runnable(text: str) -> bool:
    """Whether unmarked text starts with a program, and goes on as a command does."""
    program = text.startswith("./") or shutil.which(text.partition(" ")[0])
    return bool(program and _SHELL_SYNTAX.search(text))


def refuse_another(entry: Entry, command: str) -> None:
    """Refuse a Guard or Holdout with a second command, which would otherwise silently not be run."""
    for piece in entry.pieces:
        text = re.sub("^" + labels.BULLET, "", piece.text).strip()
        if piece.fence is None and SPAN.search(text):
            spans = (span for span in SPAN.finditer(text) if not _REMARK.search(text[: span.start()]))
            others = [span[2].strip() for span in spans if _is_run(span)]
        else:
            others = [text] if piece.fence in (None, "") and looks_runnable(text) else []
        for other in (other for other in others if _without_prompts(other) not in command):
            raise HarnessError(
                f"`{clipped(other, 60)}` on line {piece.line} would not be run; "
                "put every command in one fenced block, a line each, and any remark in brackets"
            )


def _shell_blocks(blocks: list[Piece]) -> list[Piece]:
    for languages in (SHELLS, ("",), ("text", "txt")):
        found = [block for block in blocks if block.fence in languages and not _OUTPUT.match(block.text)]
        if found:
            return found
    return []


def _likeliest(lines: list[Piece]) -> list[Piece]:
    """The lines that may be the command. If some hold code spans, the rest are taken for prose."""
    texts = [piece._replace(text=re.sub("^" + labels.BULLET, "", piece.text)) for piece in lines]
    starting = [piece for piece in texts if piece.text.startswith("`")]
    return starting or [piece for piece in texts if SPAN.search(piece.text)] or texts


def _only(pieces: list[Piece]) -> Piece:
    if len(pieces) > 1:
        raise HarnessError(
            f"lines {pieces[0].line} and {pieces[1].line} could each be the command; "
            "put it in one fenced block, and join several with &&"
        )
    return pieces[0]


def _without_prompts(block: str) -> str:
    if not block.lstrip().startswith("$ "):
        return block.strip()
    return "\n".join(re.findall(r"(?m)^\s*\$ ((?:.*\\\n)*.*)", block))


def _inline(text: str) -> str:
    spans = list(SPAN.finditer(text))
    if not spans:
        quoted = re.fullmatch(r'"([^"$\\]* [^"\\]*)"', text)
        return _without_prompts(quoted[1] if quoted and "/" not in quoted[1].split(" ")[0] else text)
    before, after = text[: spans[0].start()].strip("*_ "), text[spans[0].end() :]
    joined = re.search(r"(?:\b(?:and|then|or|plus)|[&,;+和、])\s*`", re.sub(r"\([^()]*\)", "", after))
    prose = len(spans) == 1 and re.match(r"[A-Z][a-z]+\b|run\b|[^\x00-\x7f]|[a-z ]+[(:]$", before)
    if joined or (before and not prose):
        raise HarnessError(
            f"cannot tell which part of {clipped(text, 80)!r} is the command; "
            "put all of it, and nothing else, in backticks or in a fenced block"
        )
    return _without_prompts(spans[0][2])
