"""The shape of a release: the keys that all have, and those of each kind."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, PositiveInt, SerializeAsAny, model_validator

from legacy_gpu.gpu.capability import Capability, CapabilityRange
from legacy_gpu.matrix import values as v
from legacy_gpu.matrix.part import Part, refuse
from legacy_gpu.matrix.sources import Download, Edit, Source

Kind = Literal["wheel", "conda", "source"]


class Supports(Part):
    cuda: v.OneOrMore[v.Number] = ()
    cudnn: v.Number | None = None
    python: v.OneOrMore[v.Number] = ()
    wheel_cc: v.OneOrMore[Annotated[v.Number, Field(pattern=r"^[1-9]\d?\.\d$")]] = ()
    # The oldest, where no CUDA decides it.
    driver: v.Number | None = None


class Variant(Part):
    lacks: tuple[v.Line, ...] = ()
    runtime_apt: tuple[v.AptPackage, ...] = ()
    devel_apt: tuple[v.AptPackage, ...] = ()


class ForCards(Part):
    """The keys of a release that may also stand under `for_cc`, where they hold for a range of capabilities."""

    lacks: tuple[v.Line, ...] = ()
    notes: tuple[v.Line, ...] = ()
    environment: dict[v.Variable, v.FlagValue] = Field(default_factory=dict)
    # Each with its reason. An application's own folder holds those that follow from the framework's version.
    limits: dict[v.PipConstraint, v.Line] = Field(default_factory=dict)
    installed_edits: tuple[Edit, ...] = ()
    conda_libraries: tuple[v.CondaPin, ...] = ()


def _joined(general: Any, added: Any) -> Any:
    """Lists grow at their end, and mappings join key by key."""
    if isinstance(general, Part) and isinstance(added, Part):
        changes = {key: _joined(getattr(general, key), getattr(added, key)) for key in added.model_fields_set}
        return general.model_copy(update=changes)
    if isinstance(added, dict):
        return general | {key: _joined(general.get(key), value) for key, value in added.items()}
    return general + added if isinstance(added, tuple) else added


class Release(ForCards):
    summary: v.Line
    kind: Kind
    supports: Supports
    disk_gib: PositiveInt = 30
    needs_avx: bool = False
    in_place_of_audit: v.Line | None = None
    driver_capabilities: tuple[Literal["compute", "utility", "graphics", "video"], ...] = ("compute", "utility")
    cuda_libraries: tuple[v.FileName, ...] = ()
    optional_libraries: dict[v.FileName, v.Line] = Field(default_factory=dict)
    pip: tuple[v.PipRequirement, ...] = ()
    pip_sdists: tuple[v.PipPin, ...] = ()
    pip_constraints: list[v.PipConstraint] = Field(default_factory=list)
    code_folder: v.RelativePath | None = None
    ptxas: Download | None = None
    variants: Mapping[v.Name, Variant] = Field(default_factory=dict)
    for_cc: Mapping[v.CcRange, ForCards] = Field(default_factory=dict)

    def for_capability(self, cc: Capability) -> "Release":
        release = self.model_copy(update={"for_cc": {}})
        for cards, added in self.for_cc.items():
            if cc in CapabilityRange.parse(cards):
                release = _joined(release, added)
        return release


class WheelRelease(Release):
    wheel: Download | None = None
    bundled_cuda: tuple[v.RelativePath, ...] = ()

    @model_validator(mode="after")
    def _names_a_wheel(self) -> "WheelRelease":
        if self.wheel and not self.wheel.file_name.endswith(".whl"):
            raise refuse("`wheel` does not name a wheel", "Give it urls that end in the wheel's own file name.")
        return self


class CudnnForwarding(Part):
    major: PositiveInt
    renamed: dict[v.Symbol, v.Symbol] = Field(default_factory=dict)


class CondaForCards(ForCards):
    conda_left_out: dict[v.FileName, v.Line] = Field(default_factory=dict)
    cudnn_forwarding: CudnnForwarding | None = None


class CondaRelease(Release, CondaForCards):
    conda: tuple[v.CondaRequirement, ...]
    conda_unused_files: dict[v.FilePattern, v.Line] = Field(default_factory=dict)
    conda_stray_folders: tuple[v.RelativePath, ...] = ()
    for_cc: Mapping[v.CcRange, CondaForCards] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_a_cudnn_to_forward_to(self) -> "CondaRelease":
        if not self.supports.cudnn and any(part.cudnn_forwarding for part in (self, *self.for_cc.values())):
            raise refuse("there is no cuDNN to forward to", "Name the oldest one under `supports.cudnn`.")
        return self


class PackageForCards(Part):
    own_files: dict[v.RelativePath, v.FileName] = Field(default_factory=dict)
    flags: dict[v.Variable, v.FlagValue] = Field(default_factory=dict)
    edits: tuple[Edit, ...] = ()


class Package(PackageForCards):
    version: v.Version
    job_memory_mib: PositiveInt
    builder: v.Name | None = None
    device_code: bool = True


class SourceVariant(Variant):
    build_apt: tuple[v.AptPackage, ...] = ()
    sources: dict[v.Name, Source] = Field(default_factory=dict)


class SourceForCards(ForCards):
    compile: dict[v.Name, PackageForCards] = Field(default_factory=dict)


class UpstreamTests(Part):
    files: tuple[v.RelativePath, ...]
    pip: tuple[v.PipPin, ...]


class SourceRelease(Release):
    compile: dict[v.Name, Package] = Field(default_factory=dict)
    build_pip: tuple[v.PipRequirement, ...] = ()
    build_conda: tuple[v.CondaRequirement, ...] = ()
    magma: Source | None = None
    bazel: Download | None = None
    upstream_tests: UpstreamTests | None = None
    variants: Mapping[v.Name, SourceVariant] = Field(default_factory=dict)
    for_cc: Mapping[v.CcRange, SourceForCards] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_what_it_names(self) -> "SourceRelease":
        if not self.bazel and any(package.builder == "bazel" for package in self.compile.values()):
            raise refuse("a package is built with bazel, which the release lacks", "Add a download under `bazel`.")
        if self.supports.wheel_cc and not self.compile:
            raise refuse("a release of kind source is no official wheel", "Write `kind: wheel`, or add `compile`.")
        if unknown := {name for added in self.for_cc.values() for name in added.compile} - self.compile.keys():
            raise refuse(f"`for_cc` names {min(unknown)}, which is not compiled", "Name a package under `compile`.")
        return self


KINDS: dict[str, type[Release]] = {"wheel": WheelRelease, "conda": CondaRelease, "source": SourceRelease}


# The keys that say where the framework comes from, and the kind of each.
_ORIGINS = {"bundled_cuda": "wheel", "compile": "source", "conda": "conda", "wheel": "wheel"}


class _AnyKind(BaseModel, extra="allow"):
    kind: Kind


def _of_its_kind(written: object) -> Release:
    keys = dict(_AnyKind.model_validate(written))
    kind = keys["kind"]
    for key, its_kind in _ORIGINS.items():
        if keys.get(key) and kind != its_kind:
            raise refuse(f"a release of kind {kind} has no `{key}`", f"Write `kind: {its_kind}`, or remove `{key}`.")
    if kind == "conda" and not keys.get("conda"):
        raise refuse("`kind: conda` and the key `conda` go together", "Give both, or neither.")
    return KINDS[kind].model_validate(written)


AnyRelease = Annotated[SerializeAsAny[Release], BeforeValidator(_of_its_kind)]
