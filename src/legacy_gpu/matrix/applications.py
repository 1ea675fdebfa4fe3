"""The applications that are known to run on the images. Each is a folder under matrix/applications/."""

import re
import shlex
from functools import cache
from pathlib import Path

from pydantic import Field

from legacy_gpu import paths
from legacy_gpu.errors import UsageError
from legacy_gpu.matrix import folders
from legacy_gpu.matrix import values as v
from legacy_gpu.matrix.part import Part
from legacy_gpu.matrix.validate import read_part

FOLDER = "applications"
JOB = "job.py"


class Trial(Part):
    """What the job needs besides."""

    packages: tuple[v.Line, ...] = ()
    apt: tuple[v.AptPackage, ...] = ()
    offline: bool = False
    # How many cards it is written for. With none, it stays on the CPU.
    devices: int = Field(default=1, ge=0, le=2)


class _ApplicationFile(Part):
    framework: v.Name
    purpose: v.Line
    signs: tuple[v.Line, ...] = ()
    library: bool = False
    packages: tuple[v.Line, ...]
    command: tuple[v.Line, ...]
    notes: tuple[v.Line, ...] = ()
    # By the newest release of the framework that they hold for.
    limits_up_to: dict[v.Version, dict[v.PipConstraint, v.Line]] = Field(default_factory=dict)
    # By the first release of CUDA that does without them.
    limits_below_cuda: dict[v.Version, dict[v.PipConstraint, v.Line]] = Field(default_factory=dict)
    # For a release, what it gets in place of the dependencies of those names, each with its reason.
    overrides: dict[v.PipPin, dict[v.PipConstraint, v.Line]] = Field(default_factory=dict)
    trial: Trial = Trial()


class Application(_ApplicationFile):
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def job(self) -> Path:
        return self.folder / JOB

    def limits(self, version: str, cuda: str | None) -> dict[str, str]:
        """Each constraint with its reason, for that release of the framework on that CUDA."""
        return self._limits_of_release(version) | {
            constraint: reason
            for first, group in self.limits_below_cuda.items()
            if cuda and v.version_key(cuda) < v.version_key(first)
            for constraint, reason in group.items()
        }

    def _limits_of_release(self, version: str) -> dict[str, str]:
        """The oldest group that covers the version. 1.10 covers 1.10.2."""
        for last in sorted(self.limits_up_to, key=v.version_key):
            compared = ".".join(version.split(".")[: last.count(".") + 1])
            if v.version_key(compared) <= v.version_key(last):
                return self.limits_up_to[last]
        return {}

    def is_named_in(self, text: str) -> bool:
        words = "|".join(map(re.escape, self.signs))
        return bool(words and re.search(rf"(?<![\w-])({words})(?![\w-])", text, re.IGNORECASE | re.ASCII))

    def run_line(self, *selection: str) -> str:
        """The command to copy. The selection is flags such as `--image TAG`."""
        flags = (word for package in self.packages for word in ("--with", package))
        return shlex.join(["legacy-gpu", "run", *selection, *flags, "--", *self.command])


def _read(folder: Path) -> Application:
    if not re.fullmatch(r"[\w.-]+", folder.name, re.ASCII):
        raise UsageError(f"{folder} cannot name an application.", "Use letters, digits, dots and hyphens.")
    written = read_part(_ApplicationFile, folders.yaml_file(folder, "application"))
    if not (folder / JOB).is_file():
        raise UsageError(f"{folder} has no {JOB}.", "Add it. docs/frameworks.md describes the folder.")
    return Application.model_construct(**dict(written), folder=folder)


def of(matrix_file: Path) -> dict[str, Application]:
    """The project's, and those beside the matrix. The libraries that others build on come last."""
    found = folders.by_name(paths.DATA / "matrix" / FOLDER, folders.beside(matrix_file, f"matrix/{FOLDER}"))
    return {one.name: one for one in sorted(map(_read, found.values()), key=lambda one: (one.library, one.name))}


@cache
def known() -> dict[str, Application]:
    return of(paths.MATRIX)
