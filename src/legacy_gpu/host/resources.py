"""How many cores and how much memory a build may use here."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

MIB = 1 << 20
GIB = 1 << 30


@dataclass(frozen=True, kw_only=True)
class Resources:
    cores: int
    memory: int

    def limited_by(self, other: "Resources") -> "Resources":
        return Resources(cores=min(self.cores, other.cores), memory=min(self.memory, other.memory))

    def jobs(self, job_memory_mib: int) -> int:
        return max(1, min(self.cores, self.memory // (job_memory_mib * MIB)))


def _words(file: Path) -> list[str]:
    try:
        return file.read_text().split()
    except OSError:
        return []


def _cgroup_folders(root: Path) -> Iterator[Path]:
    """This process's cgroups and their parents, since any of them may hold the limit."""
    for line in _words(root / "proc/self/cgroup"):
        _, controllers, path = [*line.split(":", 2), "", ""][:3]
        own = Path(path.lstrip("/"))
        for folder in (own, *own.parents):
            yield root / "sys/fs/cgroup" / controllers / folder


def _memory_left(folder: Path) -> int | None:
    limit = _words(folder / "memory.max") or _words(folder / "memory.limit_in_bytes")
    if not limit or not limit[0].isdigit():
        return None
    used = _words(folder / "memory.current") or _words(folder / "memory.usage_in_bytes") or ["0"]
    words = _words(folder / "memory.stat")
    stat = dict(zip(words[::2], words[1::2], strict=False))
    # Usage includes the file cache, which the kernel gives up when a compiler asks.
    cache = sum(int(stat.get(f"total_{name}", stat.get(name, 0))) for name in ("active_file", "inactive_file"))
    return max(0, int(limit[0]) - max(0, int(used[0]) - cache))


def _core_quota(folder: Path) -> int | None:
    quota = _words(folder / "cpu.max") or _words(folder / "cpu.cfs_quota_us") + _words(folder / "cpu.cfs_period_us")
    if len(quota) != 2 or not quota[0].isdigit():
        return None
    return max(1, int(quota[0]) // int(quota[1]))


def within_cgroups(machine: Resources, root: Path = Path("/")) -> Resources:
    folders = list(_cgroup_folders(root))
    return Resources(
        cores=min([machine.cores, *(cores for cores in map(_core_quota, folders) if cores is not None)]),
        memory=min([machine.memory, *(memory for memory in map(_memory_left, folders) if memory is not None)]),
    )


def available() -> Resources:
    process = psutil.Process()
    cores = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1
    return within_cgroups(Resources(cores=cores, memory=psutil.virtual_memory().available))


def free_disk(folder: Path) -> int | None:
    """None if the folder is not on this machine, as with Docker Desktop."""
    try:
        return int(psutil.disk_usage(str(folder)).free)
    except OSError:
        return None
