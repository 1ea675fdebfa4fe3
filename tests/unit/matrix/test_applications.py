import shlex
import shutil

import pytest
from matrix_files import TORCH, Files
from support import ROOT

from legacy_gpu.matrix import applications
from legacy_gpu.matrix.load import load
from legacy_gpu.recipe.render import render


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('File "/venv/site-packages/sentence_transformers/util.py", line 3', ["sentence-transformers"]),
        ("pip install sentence-transformers", ["sentence-transformers"]),
        ("I want to run YOLOv8 and Whisper.", ["ultralytics", "whisper"]),
        ("site-packages/faster_whisper/transcribe.py, by Timmy", ["faster-whisper"]),
    ],
)
def test_an_application_is_recognised_by_whole_words(text, names):
    assert [name for name, one in applications.known().items() if one.is_named_in(text)] == names


def test_a_shell_reads_the_command_to_copy_as_its_words():
    timm = applications.known()["timm"]
    words = shlex.split(timm.run_line("--cc", "3.5"))
    assert words[:-1] == ["legacy-gpu", "run", "--cc", "3.5", "--with", "timm", "--", "python", "-c"]
    assert words[-1] == timm.command[-1]


@pytest.fixture
def files(tmp_path):
    files = Files.copied_to(tmp_path)
    shutil.copytree(ROOT / "matrix/applications/transformers", files["applications/transformers"])
    return files


OWN = "applications/transformers/application.yml"


@pytest.mark.parametrize(
    ("version", "limit"),
    [("1.9.1", "<=4.36.1"), ("1.10.2", "<=4.36.1"), ("1.13.1", "<4.46"), ("2.0.1", "<4.50"), ("2.6.0", None)],
)
def test_a_release_gets_the_limits_of_the_oldest_group_that_covers_it(version, limit):
    limits = applications.known()["transformers"].limits(version, "11.8")
    assert list(limits) == [f"transformers{limit}"] * bool(limit)


@pytest.mark.parametrize(("cuda", "limited"), [("9.2", True), ("10.2", True), ("11.0", False), (None, False)])
def test_a_limit_for_old_cuda_holds_whatever_the_release(cuda, limited):
    assert list(applications.known()["ultralytics"].limits("2.6.0", cuda)) == ["ultralytics<8.4"] * limited


def test_a_limit_reaches_the_image_and_leaves_every_hash_alone(files):
    before = [render(image).input_hash for image in load(files.main).images]
    files.change(OWN, "transformers<4.46:", "tokenizers<0.19: Why.\n    transformers<4.40:")
    assert [render(image).input_hash for image in load(files.main).images] == before
    limits = next(line for line in render(files.image("torch")).dockerfile.splitlines() if "ARG LIMITS" in line)
    assert {"tokenizers<0.19", "transformers<4.40"} <= set(limits.split('"')[1].split())
    assert not files.image("cupy").limits


def test_a_releases_own_limit_takes_the_place_of_the_applications(files):
    files.change(TORCH, "disk_gib", "limits: {Transformers<4.30: Mine.}\ndisk_gib")
    assert [limit for limit in files.image("torch").limits if limit[1:].startswith("ransf")] == ["Transformers<4.30"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("purpose:", "purpos:", "unknown key 'purpos'.\nDid you mean 'purpose'?"),
        ("transformers<4.46:", "transformers<4.46 --pre:", "is not a pip requirement"),
        ("framework: torch", "framework: pytorch", "pytorch is no framework.\nThe nearest one is torch."),
    ],
)
def test_a_fault_in_an_application_is_named_with_its_line(files, old, new, message):
    place = files.change(OWN, old, new)
    assert any(report.startswith(place) and message in report for report in files.refusal().split("\n\n"))


def test_an_application_needs_its_job(files):
    files["applications/transformers/job.py"].unlink()
    assert "transformers has no job.py" in files.refusal()
