"""`render` writes what is its matrix's, and deletes only that."""

import shutil

import pytest
from matrix_files import Files
from support import ROOT, cli

from legacy_gpu.recipe.render import render

CUPY = "cupy-12.3.0-cc30-debian12"


@pytest.fixture
def files(tmp_path):
    files = Files.copied_to(tmp_path)
    (files.main.parent / "docs").mkdir()
    for page in ("applications.md", "catalogue.md"):
        shutil.copy(ROOT / "docs" / page, files.main.parent / "docs")
    assert cli("render", "--matrix", files.main).returncode == 0
    return files


def dockerfile(files, name):
    return files.main.parent / "images" / name / "Dockerfile"


def rendered(files):
    return {file: file.read_bytes() for pattern in ("docs/*", "images/*/*") for file in files.main.parent.glob(pattern)}


def test_check_finds_drift_and_render_mends_it(files):
    before, edited = rendered(files), dockerfile(files, files.image("cupy").name)
    assert edited.read_text().startswith(render(files.image("cupy")).dockerfile)
    edited.write_text("FROM scratch\n")
    drift = cli("render", "--check", "--matrix", files.main)
    assert (drift.returncode, str(edited) in drift.stderr, edited.read_text()) == (1, True, "FROM scratch\n")
    assert cli("render", "--matrix", files.main).returncode == 0
    assert rendered(files) == before


def test_only_an_unchanged_dockerfile_goes_with_its_image_and_is_named(files):
    stale, edited = dockerfile(files, CUPY), dockerfile(files, "cupy-12.3.0-cc30-ubuntu22.04")
    copy = shutil.copytree(stale.parent, dockerfile(files, "mine").parent) / "Dockerfile"
    edited.write_text(edited.read_text().replace("WORKDIR /workspace", "WORKDIR /mine"))
    files.main.write_text('format: 2\nimages: {"3.0": []}')
    assert str(stale) in cli("render", "--check", "--matrix", files.main).stderr
    done = cli("render", "--matrix", files.main)
    assert f"Removed {stale}" in done.stdout
    assert set(files.main.parent.glob("images/*")) == {edited.parent, copy.parent}


def test_another_matrix_in_the_folder_leaves_the_first_ones_files(files):
    before, mine = rendered(files), files.main.with_name("mine.yml")
    entry = "{framework: cupy, version: 12.3.0, os: debian12, cuda: 10.2, python: 3.10}"
    mine.write_text(f"format: 2\nimages: {{3.0: [{entry}], 5.0: [{entry}]}}")
    done = cli("render", "--matrix", mine, "render", "--matrix", files.main)
    assert (done.returncode, f"{dockerfile(files, CUPY)} stays, as it belongs to {files.main}" in done.stderr) == (
        0,
        True,
    )
    assert dict(rendered(files).items() - before.items()).keys() == {dockerfile(files, CUPY.replace("cc30", "cc50"))}
    assert before.items() < rendered(files).items()


def test_the_guide_gets_a_new_application_and_keeps_its_own_text(files):
    guide = files.main.parent / "docs/applications.md"
    guide.write_text(f"Before.\n{guide.read_text()}After.\n")
    files["applications/mine"].mkdir(parents=True)
    files["applications/mine/job.py"].touch()
    files["applications/mine/application.yml"].write_text(
        "{framework: torch, purpose: a | b, packages: [mine], command: [mine, \\1], notes: [Mind this.],"
        " limits_up_to: {1.13: {mine<2: why}}, limits_below_cuda: {11: {mine<3: why}}}"
    )
    assert cli("render", "--matrix", files.main).returncode == 0
    text = guide.read_text()
    assert "| [mine](#mine) | a \\| b | Up to PyTorch 1.13: `mine<2`<br>Below CUDA 11: `mine<3` |\n" in text
    assert "legacy-gpu run --with mine -- mine '\\1'\n```\n\nMind this.\n" in text
    assert (text.startswith("Before.\n"), text.endswith("After.\n")) == (True, True)
