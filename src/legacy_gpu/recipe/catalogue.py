"""The docs page that says which image suits which card and driver."""

from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

from legacy_gpu.evidence import records, runs
from legacy_gpu.gpu import nvidia
from legacy_gpu.gpu.capability import Capability
from legacy_gpu.matrix.spec import ImageSpec
from legacy_gpu.recipe.render import template


@dataclass(frozen=True, kw_only=True)
class _Section:
    cc: Capability
    last_driver: str | None
    also_runs: list[Capability]
    # Each entry is one image's variants, its first OS first.
    entries: list[list[ImageSpec]]


def _failures(images_folder: Path, image: ImageSpec) -> list[str]:
    """From the published record alone, as the page must come out the same for everybody."""
    record = records.read(records.published_file(images_folder, image.name))
    failures = runs.open_failures(record) if record else []
    return [f"**Failed** on {image.os} with `{runs.describe(run)}`." for run in failures]


def _limits(images_folder: Path, variants: list[ImageSpec]) -> list[str]:
    first = variants[0]
    limits = [failure for image in variants for failure in _failures(images_folder, image)]
    limits += [f"Experimental. {first.experimental}"] if first.experimental else []
    limits += [f"No CUDA code to audit. {first.release.in_place_of_audit}"] if first.release.in_place_of_audit else []
    limits += [*first.release.notes, *(f"No {missing}" for missing in first.release.lacks)]
    limits += [
        f"On {image.os}, no {missing}"
        for image in variants
        # An OS may take another release file than the first one does.
        for missing in (*image.release.lacks, *image.variant.lacks)
        if missing not in first.release.lacks
    ]
    limits += [
        f"On {image.os}, [PTX only](cc30.md): it needs driver {image.oldest_driver}"
        + (", and its first start is slow." if image.compiled else ".")
        for image in variants
        if image.ptx_only
    ]
    if unchecked := {name: None for image in variants for name in image.unchecked_edits}:
        limits.append(f"The recipe has unchecked edits of {', '.join(unchecked)}.")
    return limits + (["Needs a CPU with AVX."] if first.release.needs_avx else [])


def _section(cc: Capability, images: list[ImageSpec]) -> _Section:
    own = [image for image in images if image.cc == cc]
    entries = [list(variants) for _, variants in groupby(own, lambda image: (image.framework, image.version))]
    return _Section(
        cc=cc,
        last_driver=nvidia.last_driver(cc),
        also_runs=sorted({image.cc for image in images if cc in image.serves} - {cc}),
        entries=sorted(entries, key=lambda variants: variants[0].framework),
    )


def _cell(trials: dict[str, records.Trial], name: str) -> str:
    on_cpu = trials.get(name)
    if not on_cpu:
        return "not tried"
    if not on_cpu.passed:
        return "**fails**"
    version = next(iter((on_cpu.versions or {}).values()), "runs")
    for suffix, where in ((records.Trial.ON_GPU, "GPU"), (records.Trial.PRETENDED, "pretend card")):
        if trial := trials.get(name + suffix):
            return f"{version}, {where if trial.passed else f'**fails on the {where}**'}"
    return f"{version}, CPU"


def _trials(images: list[ImageSpec], images_folder: Path, names: list[str]) -> dict[str, list[str]]:
    published = ((image, records.read(records.published_file(images_folder, image.name))) for image in images)
    return {
        image.tag: [_cell(record.applications, name) for name in names]
        for image, record in published
        if record and record.applications
    }


def page(images: list[ImageSpec], images_folder: Path, matrix_name: str = "matrix.yml") -> str:
    applications = list({name: None for image in images for name in image.applications})
    return template("catalogue.md.j2").render(
        matrix_name=matrix_name,
        sections=[_section(cc, images) for cc in sorted({image.cc for image in images})],
        applications=applications,
        trials=_trials(images, images_folder, applications),
        limits=partial(_limits, images_folder),
    )
