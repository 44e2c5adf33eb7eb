"""The release archives. Their bytes depend on the files' names, contents and x bits, and on nothing local."""

from __future__ import annotations

import gzip
import io
import os
import stat
import tarfile
import time
import zipfile
from typing import Mapping

from helpers.base.run import SKILL, VERSION
from helpers.commands.bundle.contents import NAME, chosen_folder, contents
from helpers.trees.owned import write_whole
from helpers.trees.patches import File

_STAMP = 1_577_836_800  # 2020-01-01; any date would do that zip, which starts at 1980, can hold


def dist() -> list[str]:
    folder = chosen_folder("DIST_DIR", os.path.join(SKILL, "dist"))
    files = {f"{NAME}/{name}": file for name, file in contents().items()}
    archives = {f"{NAME}-{VERSION}.tar.gz": File(_tar_gz(files)), f"{NAME}-{VERSION}.zip": File(_zip(files))}
    write_whole(folder, archives)
    return [os.path.join(folder, name) for name in archives]


def _mode(file: File) -> int:
    return 0o755 if file.executable else 0o644


def _tar_gz(files: Mapping[str, File]) -> bytes:
    plain, packed = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=plain, mode="w", format=tarfile.PAX_FORMAT) as archive:
        for name, file in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode, member.mtime = len(file.data), _mode(file), _STAMP
            archive.addfile(member, io.BytesIO(file.data))
    with gzip.GzipFile("", "wb", fileobj=packed, mtime=0) as stream:
        stream.write(plain.getvalue())
    return packed.getvalue()


def _zip(files: Mapping[str, File]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, file in files.items():
            member = zipfile.ZipInfo(name, time.gmtime(_STAMP)[:6])
            member.external_attr = (stat.S_IFREG | _mode(file)) << 16
            archive.writestr(member, file.data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
