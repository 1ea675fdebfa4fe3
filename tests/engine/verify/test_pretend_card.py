"""The pretend card computes, and can fail. The slow tests need the images that they name, or download PyTorch."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from support import ROOT, cli

from legacy_gpu.engine import images
from legacy_gpu.gpu import memory
from legacy_gpu.matrix.load import load
from legacy_gpu.run.pretend_card import Subject, plugged_into
from legacy_gpu.verify import pretending

PROGRAMS = Path(__file__).with_name("programs")
SPARSE_PRODUCT = "import torch; matrix = torch.eye(8).to_sparse().cuda(); torch.sparse.mm(matrix, matrix)"


def built(engine, tag):
    image = next(image for image in load(ROOT / "matrix.yml").images if tag in image.tags)
    local = images.find(engine, tag) or pytest.skip(f"needs {tag}")
    return Subject(engine=engine, image=image, image_id=local.id)


@pytest.fixture(scope="module")
def subject(engine, readme_image):
    return built(engine, readme_image.tag)


@pytest.fixture(scope="module")
def k80(subject):
    with plugged_into(subject, memory.model("K80")) as card:
        yield card


def python(subject, card, name, *arguments):
    return subject.output(["python", *arguments], card.mounts | {"/programs": PROGRAMS}, card.environment(name))


def assert_computes(subject, card):
    python(subject, card, "values", "/programs/values.py")
    assert card.findings("values").faults == {}


def assert_multiplies_16_bits(subject, card):
    assert python(subject, card, "products", "/programs/products.py").split() == ["right"] * 42
    assert card.findings("products").faults == {}


def faults(subject, cc, *only):
    with plugged_into(subject, memory.model(cc)) as card:
        return {name: one.faults for name, one in pretending.checks(subject, card, only).items() if one.faults}


def test_the_values_are_the_cpus(subject, k80):
    assert_computes(subject, k80)


def test_the_images_own_products_are_exact_and_take_little_memory(subject, k80):
    assert_multiplies_16_bits(subject, k80)


def test_without_its_mends_the_image_is_caught(subject, k80, tmp_path):
    def unmended(file, *change):
        content = subject.output(["od", "-An", "-v", "-tx1", file], {}, {})
        (tmp_path / Path(file).name).write_bytes(bytes.fromhex(content).replace(*change))
        return {file: tmp_path / Path(file).name}

    torch = f"{subject.image.site_packages}/torch"
    mounts = unmended("/opt/python/lib/libc10_cuda.so", b"libnvidia-no.so", b"libnvidia-ml.so")
    settings = {"DISABLE_ADDMM_CUDA_LT": "0", "TORCH_CUDNN_V8_API_DISABLED": "0"}
    # A library that defines none of cuBLAS's functions.
    mounts[f"{torch}/lib/libkepler_blas.so"] = unmended("/usr/lib/x86_64-linux-gnu/libdl.so.2", b"", b"").popitem()[1]
    checks = ("bfloat16", "matmul", "convolution", "out-of-memory")
    found = faults(replace(subject, mounts=mounts, environment=settings), "3.5", *checks)
    assert found["bfloat16"][0].startswith("cublasGemmStridedBatchedEx needs cc 5.0")
    assert found["matmul"][0].startswith("cublasLtMatmul needs")
    assert found["convolution"][0].startswith("cudnnBackendCreateDescriptor needs")
    assert "NVML_SUCCESS == r INTERNAL ASSERT FAILED" in found["out-of-memory"][0]


def run(image, folder, program, *flags):
    (folder / "train.py").write_text(program)
    command = ("--image", image.tag, "--no-home", *flags, "--", "python", "train.py")
    return cli("run", *command, cwd=folder)


REFUSED = """import torch
ones = torch.ones(64, 64, device="cuda:1")
torch.backends.cuda.preferred_blas_library("cublaslt")
print((ones @ ones).sum().item(), torch.cuda.get_device_name())
try:
    torch.batch_norm_stats(ones, 0.1)
except NotImplementedError as error:
    print(error)
"""
TOO_LARGE = """import torch
kept = torch.empty(400 << 20, dtype=torch.uint8, device="cuda")
try:
    kept.clone()
except torch.cuda.OutOfMemoryError:
    raise SystemExit(7)
"""


def test_run_names_each_refused_call_with_its_line(readme_image, tmp_path):
    result = run(readme_image, tmp_path, REFUSED, "--pretend-card", "k80")
    assert result.returncode == 1, result.stderr
    assert result.stdout.startswith("262144.0 Pretend Tesla K80\nThe pretend card has no values for aten::batch_norm_s")
    assert "\ntrain.py:4: cublasLtMatmul needs cc 5.0" in result.stderr
    assert "\ntrain.py:6: the pretend card has no values for aten::batch_norm_stats" in result.stderr
    assert "Peak GPU memory of device 1: " in result.stderr


def test_a_program_that_does_not_fit_meets_the_error_and_keeps_its_status(readme_image, tmp_path):
    result = run(readme_image, tmp_path, TOO_LARGE, "--pretend-card", "3.5", "--card-memory", "1g")
    assert result.returncode == 7, result.stderr
    assert "645 to 845 MiB of 1024: 400 for the program, and 245 to 445 for CUDA's context." in result.stderr


def install(folder, subject, *requirements):
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-compile", "--only-binary=:all:", f"--target={folder}"]
    subprocess.run([*pip, f"--python-version={subject.image.python}", *requirements], check=True)
    return replace(subject, mounts={"/wheels": folder}, environment={"PYTHONPATH": "/wheels"})


@pytest.mark.slow
def test_pytorchs_own_samples_of_each_operator(subject, k80, tmp_path):
    output = python(install(tmp_path, subject, "expecttest"), k80, "operators", "/programs/operators.py")
    verdicts = json.loads(output.splitlines()[-1])
    others = {name: verdict for name, verdict in verdicts.items() if verdict != "right"}
    assert len(verdicts) - len(others) > 650
    # Two have no CUDA kernel, and the CPU cannot take the sample of the third. The jiterator runs a user's own kernel.
    expected = {"nonzero_static", "sparse.mm.reduce", "_softmax_backward_data"}
    assert {
        name for name, verdict in others.items() if not ("jiterator" in name and "no values" in verdict)
    } == expected


@pytest.mark.slow
def test_the_applications_run_to_their_end(readme_image):
    result = cli("test", "--image", readme_image.tag, "--pretend-card", "3.5", "--apps")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("tag", ["2.0.1-cc37-debian12", "1.13.1-cc35", "2.6.0-cc35"])
def test_the_other_releases_compute_and_multiply_16_bits(engine, tag):
    other = built(engine, f"legacy/torch:{tag}")
    with plugged_into(other, memory.model("K80")) as card:
        assert_multiplies_16_bits(other, card)
        assert_computes(other, card)
        if other.image.compiled:
            python(other, card, "sparse", "-c", SPARSE_PRODUCT)
            assert card.findings("sparse").faults == {}


ON_CUDA_10 = f"""{SPARSE_PRODUCT}
print(torch.sparse.mm(matrix.double(), matrix.double()).to_dense().sum().item())
ones = torch.ones(2, 2, device="cuda")
print(torch.normal(ones, ones * 0).sum().item(), (ones.half() @ ones.half()).sum().item())
ones.bfloat16() @ ones.bfloat16()
"""


@pytest.mark.slow
def test_the_release_for_cc_30_computes_and_says_what_to_write_for_bfloat16(engine, tmp_path):
    result = run(
        built(engine, "legacy/torch:1.13.1-cc30-debian12").image, tmp_path, ON_CUDA_10, "--pretend-card", "3.0"
    )
    assert result.stdout == "8.0\n4.0 8.0\n"
    assert "Use float32: write `model.float()`" in result.stderr
    assert "The card would refuse none of its calls." in result.stderr


HALF_AGAINST_FLOAT = """import time, timeit, torch
def seconds(values):
    return min(timeit.repeat(lambda: torch.nn.functional.silu(values), timer=time.process_time, number=50))
ones = torch.ones(8, device="cuda")
print(seconds(ones.half()) / seconds(ones), torch.nn.functional.silu(ones.half())[0].item())
"""


@pytest.mark.slow
def test_a_type_that_the_cpu_lacks_costs_little_more_time(engine, tmp_path):
    image = built(engine, "legacy/torch:1.13.1-cc30-debian12").image
    ratio, value = map(float, run(image, tmp_path, HALF_AGAINST_FLOAT, "--pretend-card", "3.0").stdout.split())
    assert value == pytest.approx(0.7311, abs=1e-3)
    assert ratio < 4


@pytest.mark.slow
def test_without_values_a_check_that_inspects_its_numbers_is_stopped_and_its_launches_still_count(engine):
    old = built(engine, "legacy/torch:1.1.0-cc35-debian12")
    with plugged_into(old, memory.model("3.5")) as card:
        assert {one.status for one in pretending.checks(old, card, ["linear-algebra", "detector"]).values()} == {
            "stopped"
        }
    assert "has no code for cc 3.0" in faults(old, "3.0", "detector")["detector"][0]


@pytest.mark.slow
def test_the_official_wheel_of_1_12_1_fails_as_a_35_and_passes_as_a_37(subject, tmp_path):
    official = install(tmp_path, subject, "torch==1.12.1", "torchvision==0.13.1", "torchaudio==0.12.1", "numpy<2")
    official = replace(official, image=replace(subject.image, cuda="10.2"))
    assert "has no code for cc 3.5, only sm_37" in faults(official, "3.5", "elementwise")["elementwise"][0]
    with plugged_into(official, memory.model("3.7")) as card:
        as_37 = pretending.checks(official, card)
    assert {name: one.faults for name, one in as_37.items() if one.status == "failed"} == {}
    assert len({kernel for one in as_37.values() for kernel in one.found.kernels}) > 50
