"""Finds the libraries that an image's files need and lack, without running anything in it."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from legacy_gpu.audit.elf import Elf

DRIVER_LIBRARY = re.compile(r"(libcuda|libcudadebugger|libnvcuvid|libnvoptix|libnvidia-[\w-]+)\.so(\.[\d.]+)?")
_SYSTEM_FOLDERS = ("/lib/x86_64-linux-gnu", "/usr/lib/x86_64-linux-gnu", "/lib64", "/usr/lib64", "/lib", "/usr/lib")
_MAX_LINKS = 40


@dataclass
class FileTree:
    files: set[str] = field(default_factory=set)
    links: dict[str, str] = field(default_factory=dict)
    binaries: dict[str, Elf] = field(default_factory=dict)
    loader_cache: bytes = b""

    def has(self, path: str) -> bool:
        real, parts, followed = "/", path.split("/"), 0
        while parts and followed <= _MAX_LINKS:
            step = posixpath.normpath(posixpath.join(real, parts.pop(0)))
            if (link := self.links.get(step)) is None:
                real = step
            else:
                real, parts, followed = "/" if link.startswith("/") else real, link.split("/") + parts, followed + 1
        return not parts and real in self.files

    def driver_libraries(self) -> list[str]:
        return sorted(path for path in self.files if DRIVER_LIBRARY.fullmatch(posixpath.basename(path)))

    def unresolved(self, library_path: Sequence[str], optional: Collection[str]) -> Iterator[tuple[str, str]]:
        """Pairs of a file and a library that it needs."""
        cached = [path.decode(errors="replace") for path in re.findall(rb"/[^\0]+", self.loader_cache)]
        # Python packages load their own libraries, and those of the packages they import, before they need them.
        preloaded = [path for path in (*self.files, *self.links) if "/site-packages/" in path and ".so" in path]
        everywhere = {posixpath.basename(path) for path in cached if self.has(path)}
        in_packages = {posixpath.basename(path) for path in preloaded if self.has(path)}
        for path, binary in sorted(self.binaries.items()):
            own = [folder.replace("${ORIGIN}", "$ORIGIN") for folder in binary.run_paths]
            own = [folder.replace("$ORIGIN", posixpath.dirname(path)) for folder in own]
            for name in binary.needed:
                if not (
                    name in optional
                    or name in everywhere
                    or DRIVER_LIBRARY.fullmatch(name)
                    or (name in in_packages and "/site-packages/" in path)
                    or any(self.has(posixpath.join(folder, name)) for folder in (*own, *library_path, *_SYSTEM_FOLDERS))
                ):
                    yield path, name
