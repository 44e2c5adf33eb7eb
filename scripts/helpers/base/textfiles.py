"""Read the small text files that people save and type, whatever their editor did to them."""

from __future__ import annotations

import codecs
import os
import stat

from helpers.base.errors import HarnessError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or UTF-32, or else Windows-1252; without byte-order marks, and with LF line ends."""
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), "")
    head = data[:4096]
    if not encoding and head.count(0) * 4 > len(head):
        encoding = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    for candidate in [encoding] if encoding else ["utf-8", "cp1252"]:
        try:
            text = data.decode(candidate)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    raise HarnessError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8 text")


def read_text(path: str, limit_mb: int) -> str:
    try:
        if stat.S_ISDIR(os.stat(path).st_mode):
            raise HarnessError(f"{path} is a folder; name a file")
        with open(path, "rb") as file:
            data = file.read(limit_mb * 1_000_000 + 1)
    except OSError as error:
        raise HarnessError(
            f"cannot read {path}: {error.strerror}; check the path and its permissions"
        ) from None
    if len(data) > limit_mb * 1_000_000:
        raise HarnessError(f"{path} is over the limit of {limit_mb} MB; check that it is the right file")
    return decode(data, path)
