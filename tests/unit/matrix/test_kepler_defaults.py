"""No PyTorch of the catalogue is left to take the paths on which the pretend card fails."""

import pytest
from packaging.version import Version
from support import ROOT

from legacy_gpu.matrix.load import load

EVERY_TORCH = [image for image in load(ROOT / "matrix.yml").images if image.framework == "torch"]
# Before CUDA 11.4, PyTorch does not call cuBLASLt.
IMAGES = [image for image in EVERY_TORCH if tuple(map(int, image.cuda.split("."))) >= (11, 4)]


@pytest.mark.parametrize("image", EVERY_TORCH, ids=lambda image: image.name)
def test_yolo_is_held_back_only_where_bfloat16_cannot_be_multiplied(image):
    assert ("ultralytics<8.4" in image.limits) == (float(image.cuda) < 11)


@pytest.mark.parametrize("image", IMAGES, ids=lambda image: image.name)
def test_cublaslt_and_the_graph_api_of_cudnn_are_off(image):
    if image.version.startswith("1."):
        # It has no switch for the first, and the second is off unless asked for.
        assert "aten/src/ATen/native/cuda/Blas.cpp" in [edit.file for edit in image.compiled[0].edits]
    else:
        assert image.release.environment["DISABLE_ADDMM_CUDA_LT"] == "1"
        assert image.release.environment["TORCH_CUDNN_V8_API_DISABLED"] == "1"


@pytest.mark.parametrize("image", IMAGES, ids=lambda image: image.name)
def test_the_ban_on_sparse_products_is_lifted_or_named(image):
    if image.compiled:
        assert "aten/src/ATen/native/sparse/cuda/SparseMatMul.cu" in [edit.file for edit in image.compiled[0].edits]
    else:
        assert any("sparse COO" in missing for missing in image.lacks)


def test_transformers_downloads_no_kernels_where_it_would_by_itself():
    settings = {
        image.release.environment.get("USE_HUB_KERNELS") for image in IMAGES if Version(image.version) >= Version("2.6")
    }
    assert settings == {"NO"}
