import json
import re

import pytest
from support import ROOT, cli, frozen_data, frozen_matrix, write_matrix

from legacy_gpu.choice import Selection, select
from legacy_gpu.errors import UsageError
from legacy_gpu.matrix.load import load
from legacy_gpu.recipe import catalogue
from legacy_gpu.recipe.render import render

CATALOGUE = load(ROOT / "matrix.yml").images
IMAGES = frozen_matrix().images
BY_TAG = {tag: image for image in IMAGES for tag in image.tags}


def tags(**selection):
    return [image.tag.removeprefix("legacy/") for image in select(IMAGES, Selection(**selection))]


def test_the_defaults_for_30_come_cheapest_first():
    assert tags(cc="3.0") == ["cupy:12.3.0-cc30", "tensorflow:1.4.1-cc30", "cuda:10.2-cc30", "torch:1.9.1-cc30"]


def test_no_two_images_share_a_tag_and_each_cc35_image_answers_to_cc37():
    by_tag = {tag: image for image in CATALOGUE for tag in image.tags}
    assert len(by_tag) == sum(len(image.tags) for image in CATALOGUE)
    assert all(by_tag[i.tag.replace("-cc35", "-cc37")] is i for i in CATALOGUE if i.cc.digits == "35")


def test_a_release_for_one_capability_comes_before_the_general_one():
    own, general = BY_TAG["legacy/torch:1.13.1-cc30"], BY_TAG["legacy/torch:1.13.1-cc35-ubuntu22.04"]
    assert (own.compiled[0].flags["USE_NCCL"], general.compiled[0].flags["USE_NCCL"]) == ("0", "1")
    assert "PYTORCH_JIT_USE_NNC_NOT_NVFUSER=1" in render(own).dockerfile.partition("AS runtime")[2]


@pytest.mark.parametrize("image", [image for image in CATALOGUE if image.compiled], ids=lambda image: image.name)
def test_every_source_is_fetched_and_edited_before_anything_compiles(image):
    stages = re.split(r"(?m)^FROM ", render(image).dockerfile)
    assert not [
        stage for stage in stages if "compile_wheel.py " in stage and re.search(r"fetch\.py|edit_source", stage)
    ]
    assert all("COPY --from=source" in stage for stage in stages if re.match(r"toolchain AS ", stage))


def test_devel_images_are_chosen_by_flag_or_by_tag():
    assert tags(tags=["legacy/torch:cc30"], devel=True) == ["torch:1.9.1-cc30-devel"]
    assert tags(tags=["legacy/torch:cc30-devel", "legacy/torch:cc30"]) == ["torch:1.9.1-cc30", "torch:1.9.1-cc30-devel"]
    assert "tensorflow:1.4.1-cc30-devel" not in tags(cc="3.0", devel=True)
    (devel,) = select(IMAGES, Selection(cc="3.5", framework="torch", devel=True))
    assert devel.target == "devel"
    assert {"legacy/torch:1.13.1-cc35-debian12-devel", "legacy/torch:cc35-devel"} < set(devel.tags)
    with pytest.raises(UsageError, match="has no devel image"):
        tags(cc="3.0", framework="tensorflow", devel=True)


def test_list_shows_every_image_with_its_level():
    rows = json.loads(cli("list", "--json").stdout)
    assert [row["tag"] for row in rows] == [image.tag for image in CATALOGUE]
    recorded = {file.parent.name for file in (ROOT / "images").glob("*/evidence.json")}
    assert [row["evidence"] != "rendered" for row in rows] == [image.name in recorded for image in CATALOGUE]
    assert [row["experimental"] for row in rows] == [bool(image.experimental) for image in CATALOGUE]


def test_an_image_for_cc_50_is_one_entry_of_the_matrix(tmp_path):
    data = frozen_data()
    entry = {"framework": "torch", "version": "2.1.2", "os": "ubuntu22.04", "cuda": "11.8", "python": "3.10"}
    data["images"]["5.0"] = [entry | {"cudnn": "8.7.0.84", "default": True}]
    page = tmp_path / "docs/catalogue.md"
    page.parent.mkdir()
    page.write_text((ROOT / "docs/catalogue.md").read_text())
    matrix = write_matrix(tmp_path, data)
    assert cli("check", "--matrix", matrix).returncode == 0
    assert str(page) in cli("render", "--check", "--matrix", matrix).stderr
    assert cli("render", "--matrix", matrix).returncode == 0
    assert "TORCH_CUDA_ARCH_LIST=5.0" in (tmp_path / "images/torch-2.1.2-cc50-ubuntu22.04/Dockerfile").read_text()
    assert "| `legacy/torch:2.1.2-cc50`, **default** |" in page.read_text()


def change(path, value):
    data = part = frozen_data()
    *parents, last = path
    for name in parents:
        part = part[name]
    part[last] = value
    return data


EDITS = ("frameworks", "torch", "1.9.1", "compile", "torch", "edits")
EDIT = {"reason": "r", "file": "a"}


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (EDITS, [EDIT], "either a substitution or a rename"),
        (EDITS, [EDIT | {"match": "a"}], "either a substitution or a rename"),
        (EDITS, [EDIT | {"rename": "b", "count": 1}], "either a substitution or a rename"),
        (EDITS, [EDIT | {"rename": "../b"}], "not a path inside the source"),
        (EDITS, [EDIT | {"match": "a", "replacement": "", "count": 2, "unverified": True}], "has no count"),
        (("frameworks", "torch", "1.13.1-cc30", "environment"), {"LD_PRELOAD": "a"}, "is not a setting"),
        (("frameworks", "torch", "1.1.0", "disk_gib"), "lots", "must be a whole number"),
        (("frameworks", "tensorflow", "2.3.4", "bazel"), None, "Add a download under `bazel`"),
        (("frameworks", "tensorflow", "0.8.0", "wheel", "urls"), ["https://example.org/a"], "does not name a wheel"),
        (("cuda", "10.2", "toolchains", "ubuntu22.04", "os"), "ubuntu18.4", "one defined is ubuntu18.04"),
        (("cuda", "8.0", "runfile"), None, "needs the runtime libraries of CUDA 8.0"),
    ],
)
def test_a_wrong_part_gets_one_clear_error(tmp_path, path, value, message):
    with pytest.raises(UsageError) as caught:
        load(write_matrix(tmp_path, change(path, value)))
    assert message in str(caught.value)
    assert str(caught.value).count("matrix.yml:") == 1


def test_the_catalogue_says_what_an_os_with_another_release_file_lacks():
    text = catalogue.page(CATALOGUE, ROOT / "images")
    assert "On debian12, no torchaudio.<br>On debian12, no MAGMA." in text
    assert text.count("On debian12, no torchaudio.") == 1
