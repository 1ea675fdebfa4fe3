"""The shape of matrix.yml, format 1."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, model_validator
from pydantic_core import PydanticCustomError

from legacy_gpu.matrix import values as v

FORMAT = 1


def _refuse(cause: str, remedy: str) -> PydanticCustomError:
    return PydanticCustomError("combination", cause, {"remedy": remedy})


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Download(Part):
    urls: v.OneOrMore[v.Url] = ()
    pypi: v.FileName | None = None
    debian: v.AptPackage | None = None
    git: v.OneOrMore[v.Url] = ()
    tag: v.FileName | None = None
    commit: v.Commit | None = None
    sha256: v.Sha256 | None = None
    unpinned: v.Line | None = None
    folder: v.RelativePath | None = None

    @model_validator(mode="after")
    def _has_one_origin_and_a_pin(self) -> "Download":
        if sum(map(bool, (self.urls, self.pypi, self.debian, self.git))) != 1:
            raise _refuse("a download needs exactly one origin", "Give one of urls, pypi, debian and git.")
        if bool(self.git) != bool(self.tag) or (self.sha256 if self.git else self.commit):
            raise _refuse("the pin does not suit the origin", "Give git a tag and a commit, and others a sha256.")
        if not (self.sha256 or self.commit or self.unpinned):
            raise _refuse("the download is not pinned", "Give its sha256 or commit, or a reason under `unpinned`.")
        return self

    @property
    def options(self) -> list[tuple[str, str]]:
        """The download as options of build/fetch.py."""
        single = [(name, getattr(self, name)) for name in ("pypi", "debian", "tag", "commit", "sha256", "folder")]
        mirrors = [("url", url) for url in self.urls] + [("git", url) for url in self.git]
        return mirrors + [(name, value) for name, value in single if value]


class Edit(Part):
    reason: v.Line
    file: v.RelativePath
    match: Annotated[v.SourceText, Field(min_length=1)]
    replacement: v.SourceText
    count: PositiveInt | None = None


class Source(Download):
    flags: dict[v.FlagName, v.FlagValue] = Field(default_factory=dict)
    add: dict[v.RelativePath, Download] = Field(default_factory=dict)
    flatbuffer_schemas: tuple[v.RelativePath, ...] = ()
    edits: tuple[Edit, ...] = ()


class Os(Part):
    image: v.ImageReference
    bootstrap: v.Name | None = None


class Toolchain(Part):
    gcc: v.Number
    debian_package: v.AptPackage | None = None
    runfile: Download | None = None

    @model_validator(mode="after")
    def _has_one_nvcc(self) -> "Toolchain":
        if bool(self.debian_package) == bool(self.runfile):
            raise _refuse("a toolchain needs exactly one nvcc", "Give either debian_package or runfile.")
        return self


class Cuda(Part):
    conda: Annotated[tuple[v.CondaPin, ...], Field(min_length=1)]
    toolchains: dict[v.Name, Toolchain] = Field(default_factory=dict)


class Cudnn(Part):
    for_cuda: dict[v.Number, Download]


class Python(Part):
    conda: Annotated[tuple[v.CondaPin, ...], Field(min_length=1)]
    optional_libraries: dict[v.FileName, v.Line] = Field(default_factory=dict)


class Supports(Part):
    cuda: v.OneOrMore[v.Number]
    cudnn: v.Number | None = None
    python: v.OneOrMore[v.Number] = ()
    wheel_cc: v.OneOrMore[Annotated[v.Number, Field(pattern=r"^[1-9]\d?\.\d$")]] = ()


class Package(Part):
    version: v.Number
    job_memory_mib: PositiveInt
    flags: dict[v.FlagName, v.FlagValue] = Field(default_factory=dict)
    edits: tuple[Edit, ...] = ()


class Variant(Part):
    build_apt: tuple[v.AptPackage, ...] = ()
    runtime_apt: tuple[v.AptPackage, ...] = ()
    sources: dict[v.Name, Source] = Field(default_factory=dict)


class UpstreamTests(Part):
    files: tuple[v.RelativePath, ...]
    pip: tuple[v.PipPin, ...]


class Release(Part):
    summary: v.Line
    supports: Supports
    disk_gib: PositiveInt
    needs_avx: bool = False
    pip: tuple[v.PipPin, ...] = ()
    pip_constraints: list[v.PipConstraint] = Field(default_factory=list)
    build_pip: tuple[v.PipPin, ...] = ()
    ptxas: Download | None = None
    optional_libraries: dict[v.FileName, v.Line] = Field(default_factory=dict)
    compile: dict[v.Name, Package] = Field(default_factory=dict)
    upstream_tests: UpstreamTests | None = None
    variants: dict[v.Name, Variant] = Field(default_factory=dict)


class Entry(Part):
    framework: v.Name
    version: v.Number
    os: Annotated[v.OneOrMore[v.Name], Field(min_length=1)]
    cuda: v.Number
    cudnn: v.Number | None = None
    python: v.Number
    default: bool = False


class MatrixFile(Part):
    format: int
    namespace: v.Name = "legacy"
    images: dict[v.Line, dict[int, Entry]]
    os: dict[v.Name, Os]
    cuda: dict[v.Number, Cuda]
    cudnn: dict[v.Number, Cudnn] = Field(default_factory=dict)
    python: dict[v.Number, Python]
    frameworks: dict[v.Name, dict[v.Number, Release]]
