"""Yields the files of a folder, wheel or archive. An archive's names are never used as paths on this machine."""

import os
import posixpath
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, BinaryIO, cast

from legacy_gpu.audit import elf
from legacy_gpu.audit.elf import CorruptError
from legacy_gpu.errors import UsageError

LOADER_CACHE = "/etc/ld.so.cache"
_BLOCK = 1 << 20


@dataclass(frozen=True, kw_only=True)
class File:
    path: str
    # Open until the next file is asked for. Only libraries, executables and the loader's cache have one.
    stream: BinaryIO | None = None
    link: str | None = None


def _looks_like_library(path: str, head: bytes) -> bool:
    """A shared library that lost its first bytes still counts, so that it is reported. Linker scripts are text."""
    name = posixpath.basename(path)
    is_named_so = name.endswith(".so") or (".so." in name and name.rpartition(".")[2].isdigit())
    return head == elf.MAGIC or (is_named_so and (elf.MAGIC.startswith(head) or b"\0" in head))


def _spooled(path: str, member: IO[bytes]) -> Iterator[File]:
    head = member.read(len(elf.MAGIC))
    if not _looks_like_library(path, head) and path != LOADER_CACHE:
        yield File(path=path)
        return
    with tempfile.TemporaryFile() as copy:
        copy.write(head)
        shutil.copyfileobj(member, copy, _BLOCK)
        yield File(path=path, stream=cast(BinaryIO, copy))


def _raise(error: OSError) -> None:
    raise error


def of_folder(folder: Path) -> Iterator[File]:
    seen = set()
    for parent, folders, names in os.walk(folder, onerror=_raise):
        folders.sort()
        # Files before links, so that a library is reported once and under its own name.
        for file in sorted((Path(parent, name) for name in names), key=lambda file: (file.is_symlink(), file)):
            if not file.is_file() or file.resolve() in seen:
                continue
            seen.add(file.resolve())
            path = str(file.relative_to(folder))
            if file.suffix == ".whl":
                yield from of_wheel(file, prefix=f"{path}/")
                continue
            with file.open("rb") as stream:
                if _looks_like_library(path, stream.read(len(elf.MAGIC))):
                    yield File(path=path, stream=stream)


def of_wheel(wheel: Path, prefix: str = "") -> Iterator[File]:
    try:
        with zipfile.ZipFile(wheel) as archive:
            for info in archive.infolist():
                with archive.open(info) as member:
                    yield from _spooled(prefix + info.filename, member)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, NotImplementedError) as error:
        raise CorruptError(f"{wheel.name} is not a whole zip archive ({error})") from error


def of_tar(stream: IO[bytes]) -> Iterator[File]:
    try:
        with tarfile.open(fileobj=stream, mode="r|", bufsize=1 << 16) as archive:
            for info in archive:
                path = posixpath.normpath("/" + info.name.lstrip("/"))
                if info.issym() or info.islnk():
                    yield File(path=path, link=info.linkname if info.issym() else "/" + info.linkname)
                elif info.isfile() and (member := archive.extractfile(info)):
                    yield from _spooled(path, member)
    except tarfile.TarError as error:
        raise CorruptError(f"the image's files are cut off ({error})") from error


def of_path(path: Path) -> Iterator[File]:
    if path.is_dir():
        yield from of_folder(path)
        return
    if not path.is_file():
        raise UsageError(f"{path} is not a regular file.", "Give a library, executable, wheel, folder or image.")
    with path.open("rb") as stream:
        if stream.read(2) == b"PK" or path.suffix == ".whl":
            yield from of_wheel(path)
        else:
            yield File(path=str(path), stream=stream)
