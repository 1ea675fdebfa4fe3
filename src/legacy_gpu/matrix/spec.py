"""One image with every part resolved: what templates, builds and tests work from."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from legacy_gpu.gpu import nvidia
from legacy_gpu.gpu.capability import Capability
from legacy_gpu.matrix import releases, schema, values
from legacy_gpu.matrix.applications import Application
from legacy_gpu.matrix.frameworks import Framework
from legacy_gpu.matrix.releases import CondaRelease, Release, SourceRelease, WheelRelease
from legacy_gpu.matrix.sources import Download, Edit, Source

DEVEL_SUFFIX = "-devel"


@dataclass(frozen=True, kw_only=True)
class CompiledPackage:
    name: str
    version: str
    report_name: str
    job_memory_mib: int
    builder: str
    device_code: bool
    source: Source
    own_files: dict[str, str]
    flags: dict[str, str]
    edits: tuple[Edit, ...]

    @property
    def pin(self) -> str:
        return f"{self.name}=={self.version}"


@dataclass(frozen=True, kw_only=True)
class ImageSpec:
    framework: str
    version: str
    cc: Capability
    os: str
    cuda: str | None
    cudnn: str | None
    python: str | None
    is_first_os: bool
    # The capabilities whose tags this image takes, and those among them for which it is the default.
    serves: tuple[Capability, ...]
    default_for: tuple[Capability, ...]
    namespace: str
    experimental: str | None
    on_request: bool
    # For each build argument that names a base image: the OS's name, and the OS.
    bases: dict[str, tuple[str, schema.Os]]
    cuda_part: schema.Cuda
    cudnn_download: schema.CudnnDownload | None
    cudnn_conda: str | None
    python_part: schema.Python | None
    framework_part: Framework
    # With what it says for this capability under `for_cc`.
    release: Release
    applications: dict[str, Application]
    # The same Dockerfile, built up to the stage that also holds nvcc and gcc.
    devel: bool = False

    @property
    def recipe_name(self) -> str:
        """The folder of the Dockerfile, which an image shares with its devel image."""
        return f"{self.framework}-{self.version}-cc{self.cc.digits}-{self.os}"

    @property
    def name(self) -> str:
        return self.recipe_name + self._suffix

    @property
    def version_key(self) -> tuple[bool, list[int]]:
        return values.version_key(self.version)

    @property
    def ptx_only(self) -> schema.PtxOnly | None:
        """Set where what we compile holds no machine code, so that the user's driver compiles it."""
        return self.toolchain.ptx_only if self.has_toolchain else None

    @property
    def oldest_driver(self) -> str:
        if self.ptx_only:
            return self.ptx_only.driver
        return nvidia.facts().cuda[self.cuda].min_driver if self.cuda else self.release.supports.driver or "0"

    def runs_on(self, driver: str) -> bool:
        return nvidia.at_most(self.oldest_driver, driver)

    @property
    def target(self) -> str:
        return "devel" if self.devel else "runtime"

    @property
    def _suffix(self) -> str:
        return DEVEL_SUFFIX if self.devel else ""

    @property
    def tags(self) -> list[str]:
        """The usual tag first, and the short ones that move between versions last."""
        suffixes = ["", f"-{self.os}"] if self.is_first_os else [f"-{self.os}"]
        names = [f"{self.version}-cc{cc.digits}{suffix}" for cc in self.serves for suffix in suffixes]
        if self.is_first_os:
            names += [f"cc{cc.digits}" for cc in self.default_for]
        return [f"{self.namespace}/{self.framework}:{name}{self._suffix}" for name in names]

    @property
    def tag(self) -> str:
        return self.tags[0]

    def tag_for(self, cc: Capability) -> str:
        """The tag that names a card's capability, which need not be the one that the image was compiled for."""
        return next(tag for tag in self.tags if f"-cc{cc.digits}" in tag)

    @property
    def stack(self) -> str:
        parts = {"CUDA": self.cuda, "cuDNN": self.cudnn, "Python": self.python}
        own = [] if self.framework.upper() in parts else self._frameworks
        named = own + [f"{title} {version}" for title, version in parts.items() if version]
        return f"{', '.join(named)}, for compute capability {self.cc}"

    @property
    def base(self) -> schema.Os:
        return self.bases["BASE"][1]

    @property
    def toolchain_base(self) -> schema.Os:
        return self.bases.get("TOOLCHAIN_BASE", self.bases["BASE"])[1]

    @property
    def installs_cudnn(self) -> bool:
        return bool(self.cudnn_download or self.cudnn_conda)

    @property
    def installs_cuda(self) -> bool:
        return bool(self.cuda and not self.bundled_cuda)

    @property
    def installs_prefix(self) -> bool:
        return self.framework_part.installs == "prefix" and bool(self.compiled or self.conda_pins)

    @property
    def prefix(self) -> str:
        return f"/opt/{self.framework}" if self.framework_part.installs == "prefix" else "/opt/python"

    @property
    def conda_pins(self) -> list[str]:
        """All that the prefix holds, where the framework comes from conda packages."""
        return _conda_pins(self.release)

    @property
    def cudnn_forwarding(self) -> releases.CudnnForwarding | None:
        return self.release.cudnn_forwarding if isinstance(self.release, CondaRelease) else None

    @property
    def bundled_cuda(self) -> tuple[str, ...]:
        return self.release.bundled_cuda if isinstance(self.release, WheelRelease) else ()

    @property
    def wheel(self) -> Download | None:
        return self.release.wheel if isinstance(self.release, WheelRelease) else None

    @property
    def upstream_tests(self) -> releases.UpstreamTests | None:
        return self.release.upstream_tests if self.compiled and isinstance(self.release, SourceRelease) else None

    @property
    def origin(self) -> str:
        of_kind = {"conda": "conda packages", "source": "source", "wheel": "official wheel"}
        return self.framework_part.origin or of_kind[self.release.kind]

    @property
    def guard(self) -> list[str]:
        """The constraints that keep pip from replacing or breaking the framework."""
        wheels = () if self.installs_prefix else self.compiled
        return sorted([*self.release.pip_constraints, *(package.pin for package in wheels)])

    @property
    def limits(self) -> dict[str, str]:
        """On the packages that users add, each with its reason. For a package that the release names, it decides."""
        settled = set(map(_package, [*self.release.pip_constraints, *self.release.limits]))
        return {
            constraint: reason
            for application in self.applications.values()
            for constraint, reason in application.limits(self.version, self.cuda).items()
            if _package(constraint) not in settled
        } | self.release.limits

    @property
    def pip_constrains_builds(self) -> bool:
        """Before 26.2, pip applies its configured constraints also to the tools that build a source package."""
        of_python = self.python_part.conda if self.python_part else ()
        pins = (pin.split("=") for pin in (not self.installs_prefix and self.conda_pins) or of_python)
        return any(name == "pip" and Version(version) < Version("26.2") for name, version, *_ in pins)

    @property
    def has_toolchain(self) -> bool:
        toolchain = self.cuda_part.toolchains.get(self.os)
        return toolchain is not None and (self.release.kind == "source" or not toolchain.ptx_only)

    @property
    def has_devel(self) -> bool:
        """The toolkit that writes PTX only would bring libraries without code for the card."""
        return self.has_toolchain and not self.ptx_only and bool(not self.toolchain.os or self.toolchain.conda_gcc)

    @property
    def lacks(self) -> tuple[str, ...]:
        return self.release.lacks + self.variant.lacks

    @property
    def unchecked_edits(self) -> list[str]:
        """The packages with an edit whose matches nobody has counted."""
        edits = {package.name: package.edits for package in self.compiled}
        if isinstance(self.release, SourceRelease) and self.release.magma:
            edits["MAGMA"] = self.release.magma.edits
        edits["the installed packages"] = self.release.installed_edits
        return [name for name, made in edits.items() if not all(edit.is_verified for edit in made)]

    @property
    def _frameworks(self) -> list[str]:
        """Names and versions: what we compiled, or else the framework and the packages named after it."""
        if self.compiled:
            own_first = sorted(self.compiled, key=lambda package: package.name != self.framework)
            return [f"{package.name} {package.version}" for package in own_first]
        pins = (re.split("=+", pin) for pin in (*self.release.pip, *self.conda_pins))
        named_after = re.compile(rf"{re.escape(self.framework)}[a-z]+")
        add_ons = [f"{name} {version}" for name, version, *_ in pins if named_after.fullmatch(name)]
        return [f"{self.framework} {self.version}", *add_ons]

    @property
    def toolchain(self) -> schema.Toolchain:
        return self.cuda_part.toolchains[self.os]

    @property
    def variant(self) -> releases.Variant:
        return self.release.variants.get(self.os, releases.Variant())

    @property
    def site_packages(self) -> str:
        return f"/opt/python/lib/python{self.python}/site-packages"

    @property
    def oldest_driver_cuda(self) -> str | None:
        """The CUDA level that the oldest driver reports, for NVIDIA_REQUIRE_CUDA."""
        return (nvidia.newest_native_cuda(self.oldest_driver) or self.cuda) if self.cuda else None

    @property
    def compiled(self) -> list[CompiledPackage]:
        """In the order of their compiles. Of wheels the framework's is first, since the others compile against it."""
        if not isinstance(self.release, SourceRelease):
            return []
        packages = []
        for name, package in self.release.compile.items():
            source = self.release.variants[self.os].sources[name]
            packages.append(
                CompiledPackage(
                    name=name,
                    version=package.version,
                    report_name=f"{name}-{package.version}-cc{self.cc.digits}-{self.os}",
                    job_memory_mib=package.job_memory_mib,
                    builder=package.builder or ("cmake" if name == self.framework else "extension"),
                    device_code=package.device_code,
                    source=source,
                    own_files=package.own_files,
                    flags=package.flags | source.flags,
                    edits=package.edits + source.edits,
                )
            )
        of_wheels = self.framework_part.installs == "wheels"
        return sorted(packages, key=lambda package: of_wheels and package.name != self.framework)


def _package(constraint: str) -> str:
    return canonicalize_name(Requirement(constraint).name)


def _conda_pins(release: Release) -> list[str]:
    if not isinstance(release, CondaRelease):
        return []
    return [pin for pin in release.conda if pin.partition("=")[0] not in release.conda_left_out]


def _bases(matrix: schema.MatrixFile, os: str, cuda: schema.Cuda) -> dict[str, tuple[str, schema.Os]]:
    toolchain = cuda.toolchains.get(os)
    names = {"BASE": os, "TOOLS_BASE": matrix.os[os].tools_os, "TOOLCHAIN_BASE": toolchain.os if toolchain else None}
    return {argument: (name, matrix.os[name]) for argument, name in names.items() if name}


def resolve(
    written: schema.MatrixFile,
    frameworks: Mapping[str, Framework],
    applications: Mapping[str, Application],
    pinned_for: Callable[[str | None], schema.MatrixFile] | None = None,
) -> list[ImageSpec]:
    """The matrix must have passed the rules. `pinned_for` gives it with the pins for one Python."""
    entries = written.entries
    defined = {(cc, entry.framework, entry.version) for cc, entry in entries}
    defaults = {(card, entry.framework) for cc, entry in entries for card in entry.named_defaults(cc)}
    images = []
    for cc, entry, os in written.variants:
        matrix = pinned_for(entry.python) if pinned_for else written
        # An image that is defined for the other capability itself comes first.
        others = nvidia.facts().capabilities[cc].also_serves
        others = tuple(other for other in others if (other, entry.framework, entry.version) not in defined)
        inherited = [other for other in others if entry.default and (other, entry.framework) not in defaults]
        release = matrix.frameworks[entry.framework][matrix.release_name(entry, cc.digits, os)].for_capability(cc)
        cuda = matrix.cuda.get(entry.cuda or "", schema.Cuda())
        # Where the conda packages' own cuDNN has code for the card, the release leaves it in.
        own_cudnn = next((pin.split("=")[1] for pin in _conda_pins(release) if pin.startswith("cudnn=")), None)
        brings_cudnn = own_cudnn or (isinstance(release, WheelRelease) and release.bundled_cuda)
        cudnn = matrix.cudnn[entry.cudnn] if entry.cudnn and not brings_cudnn else schema.Cudnn()
        images.append(
            ImageSpec(
                framework=entry.framework,
                version=entry.version,
                cc=cc,
                os=os,
                cuda=entry.cuda,
                cudnn=own_cudnn or entry.cudnn,
                python=entry.python,
                is_first_os=os == entry.os[0],
                serves=(cc, *others),
                default_for=(*entry.named_defaults(cc), *inherited),
                namespace=matrix.namespace,
                experimental=entry.experimental,
                on_request=entry.on_request,
                bases=_bases(matrix, os, cuda),
                cuda_part=cuda,
                cudnn_download=cudnn.for_cuda.get(entry.cuda or ""),
                cudnn_conda=cudnn.conda_for_cuda.get(entry.cuda or ""),
                python_part=matrix.python[entry.python] if entry.python else None,
                framework_part=frameworks[entry.framework],
                release=release,
                applications={name: one for name, one in applications.items() if one.framework == entry.framework},
            )
        )
    return images
