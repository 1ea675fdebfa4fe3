"""Evidence records, format 1: what was shown about an image, written only by the tool."""

import datetime
import json
import os
from functools import cache
from pathlib import Path
from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field

from legacy_gpu import atomic, console, paths
from legacy_gpu.evidence.ledger import CompileCost

FORMAT = 1
LARGEST = 10_000_000
Level = Literal["rendered", "built", "gpu-tested"]
LEVELS: tuple[Level, ...] = ("rendered", "built", "gpu-tested")


def today() -> str:
    return datetime.datetime.now(datetime.timezone.utc).date().isoformat()


class _Section(BaseModel):
    # Keys that a later release adds survive a rewrite by this one.
    model_config = ConfigDict(extra="allow")


class Build(_Section):
    date: str = Field(default_factory=today)
    seconds: int
    steps_run: int
    steps_cached: int
    engine: str
    cores: int
    compiles: dict[str, CompileCost] = Field(default_factory=dict)


class Audit(_Section):
    verdict: Literal["pass", "fail"]
    libraries: int


class Tests(_Section):
    date: str = Field(default_factory=today)
    passed: int
    failed: int
    skipped: int


class GpuRun(_Section):
    date: str = Field(default_factory=today)
    card: str
    cc: str
    driver: str
    checks: dict[str, str]
    # When it came into a record, which orders the runs of one day.
    noted: str | None = None
    errors: dict[str, str] | None = None

    @property
    def failed_checks(self) -> list[str]:
        return [name for name, status in self.checks.items() if status == "failed"]


class Trial(_Section):
    """An application's job. The peak is the process's memory on the CPU, and the framework's reserve on a card."""

    # Follows the application's name, so that a later run without a card leaves this one standing.
    ON_GPU: ClassVar[str] = " on the GPU"
    PRETENDED: ClassVar[str] = " on the pretend card"

    date: str = Field(default_factory=today)
    passed: bool
    result: str
    versions: dict[str, str] | None = None
    card: str | None = None
    seconds: int | None = None
    cpu_seconds: int | None = None
    weights_mib: int | None = None
    peak_mib: int | None = None
    # The pretend card's estimate, which comes on top of the peak.
    context_mib: int | None = None


class PretendRun(_Section):
    """It shows which code is reached, not that a card's results are right, so it earns no level."""

    date: str = Field(default_factory=today)
    driver: str
    kernels: int = 0
    functions: int = 0
    workloads: dict[str, str] = Field(default_factory=dict)
    # The first of each workload.
    faults: dict[str, str] = Field(default_factory=dict)

    def after(self, earlier: "PretendRun") -> "PretendRun":
        """A run of fewer workloads leaves what an earlier one showed of the others."""
        left_out = earlier.workloads.keys() - self.workloads.keys()
        if not left_out:
            return self
        kept = {
            "kernels": max(self.kernels, earlier.kernels),
            "functions": max(self.functions, earlier.functions),
            "workloads": earlier.workloads | self.workloads,
            "faults": {name: fault for name, fault in earlier.faults.items() if name in left_out} | self.faults,
        }
        return self.model_copy(update=kept)


class Record(_Section):
    format: int = FORMAT
    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._+-]{0,127}$")
    tag: str
    os: str
    input_hash: str = Field(pattern=r"^[A-Za-z0-9._+-]{0,100}$")
    # Empty in a record that holds only an owner's failure.
    image_id: str = Field(pattern=r"^(sha256:[a-z0-9]{1,64})?$")
    size_bytes: int
    # Which of Docker's image stores gave the id and the size.
    image_store: str | None = None
    level: Level = "rendered"
    build: Build | None = None
    audit: Audit | None = None
    tests: Tests | None = None
    upstream_tests: dict[str, Tests] = Field(default_factory=dict)
    applications: dict[str, Trial] | None = None

    pretend_runs: dict[str, PretendRun] | None = None
    # Each check of the image's self-test, and whether a good run must pass it.
    checks: dict[str, bool] | None = None
    # The passes that no later failure on their card has ended.
    gpu_runs: list[GpuRun] = Field(default_factory=list)
    gpu_failures: list[GpuRun] | None = None

    @property
    def made_on(self) -> str:
        return self.build.date if self.build else self.tests.date if self.tests else ""

    @property
    def passed_audit(self) -> bool:
        return self.audit is not None and self.audit.verdict == "pass"

    @property
    def earned_level(self) -> Level:
        if not (self.passed_audit and self.tests and self.tests.passed and not self.tests.failed):
            return "rendered"
        return "gpu-tested" if self.gpu_runs else "built"


@cache
def _warn_once(file: Path, fault: str) -> None:
    console.say(f"Passing over {file}: {fault}", stderr=True)


def _parse(file: Path) -> Record | str:
    """The record, or what is wrong with the file."""
    damaged = "it is no evidence record. Restore it, or move it away and test again."
    try:
        if not file.is_file() or file.stat().st_size > LARGEST:
            return damaged
        data = json.loads(file.read_bytes())
        if not isinstance(data, dict) or not isinstance(data.get("format"), int):
            return damaged
        if data["format"] != FORMAT:
            return f"it is a record of format {data['format']}. Upgrade legacy-gpu to read it."
        record = Record.model_validate(data)
        # What cannot be written back must not get as far as a merge.
        record.model_dump_json()
        return record
    except OSError as error:
        return f"{error.strerror}. Check its permissions."
    except (ValueError, RuntimeError):
        return damaged


def read(file: Path) -> Record | None:
    """A file that cannot be read costs a warning."""
    found = _parse(file) if os.path.lexists(file) else None
    if isinstance(found, str):
        _warn_once(file, found)
        return None
    return found


def is_unreadable(file: Path) -> bool:
    return os.path.lexists(file) and read(file) is None


def write(record: Record, file: Path) -> None:
    record.level = record.earned_level
    atomic.write(file, record.model_dump_json(indent=2, exclude_none=True) + "\n")


def own_file(image_id: str) -> Path:
    return paths.state("records", f"{image_id.removeprefix('sha256:')}.json")


def published_file(images_folder: Path, name: str) -> Path:
    return images_folder / name / "evidence.json"
