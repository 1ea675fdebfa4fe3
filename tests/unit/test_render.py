import copy
import re
import shlex

import pytest
from support import ROOT, cli, matrix_data, write_matrix

from legacy_gpu import paths
from legacy_gpu.errors import UsageError
from legacy_gpu.matrix.document import Document
from legacy_gpu.matrix.load import load
from legacy_gpu.matrix.spec import resolve
from legacy_gpu.matrix.validate import validate
from legacy_gpu.render import render

IMAGES = load(ROOT / "matrix.yml").images
PROSE = {"summary", "reason", "match", "replacement"}


def instructions(dockerfile):
    code = "\n".join(line for line in dockerfile.splitlines() if line.strip() and not line.startswith("#"))
    return code.replace("\\\n", "").splitlines()


def with_each_text_changed(value, change, key=None):
    """Yields the key and a copy of the data, for each key and value. Lists are tried by their first item."""
    if isinstance(value, dict):
        for name, child in value.items():
            yield None, {change(known) if known == name else known: item for known, item in value.items()}
            for inner, changed in with_each_text_changed(child, change, name):
                yield inner, value | {name: changed}
    elif isinstance(value, list):
        for inner, changed in with_each_text_changed(value[0], change, key):
            yield inner, [changed, *value[1:]]
    else:
        yield key, change(str(value))


@pytest.mark.parametrize("suffix", ["\nRUN intruder", "\n", "\rRUN intruder", "'\"; $(intruder) `intruder` \\"])
def test_no_matrix_value_adds_an_instruction_or_a_command(suffix):
    expected = [len(instructions(render(image).dockerfile)) for image in IMAGES]
    clean = matrix_data() | {"format": "1"}
    for key, data in with_each_text_changed(clean, lambda text: text + suffix):
        try:
            result = validate(Document(ROOT / "matrix.yml", data=data))
        except UsageError:
            continue
        # Capabilities and the reasons for optional libraries never reach a Dockerfile as they were typed.
        if result.problems or key == "libX11.so.6" or data["images"].keys() != clean["images"].keys():
            continue
        # A number may have white space around it.
        assert key in PROSE or not suffix.strip()
        for image, count in zip(resolve(result.matrix), expected, strict=True):
            found = instructions(render(image).dockerfile)
            assert len(found) == count
            for line in (line for line in found if "intruder" in line):
                if line.startswith("RUN"):
                    assert any(re.match(f"--{key}=.*{re.escape(suffix)}$", word) for word in shlex.split(line))
                else:
                    assert line.startswith("LABEL")
                    assert '\'\\"; \\$(intruder) `intruder` \\\\"' in line


@pytest.mark.parametrize(
    "change",
    [
        {"flags": {"CXX": "intruder"}},
        {"edits": [{"reason": "r", "file": "../../etc/passwd", "match": "a", "replacement": "b"}]},
        {"edits": [{"reason": "r", "file": "/etc/passwd", "match": "a", "replacement": "b"}]},
        {"flatbuffer_schemas": ["--version"]},
    ],
)
def test_a_source_reaches_nothing_outside_itself(tmp_path, change):
    data = matrix_data()
    data["frameworks"]["torch"]["1.13.1"]["variants"]["debian12"]["sources"]["torch"] |= change
    with pytest.raises(UsageError, match="is not a"):
        load(write_matrix(tmp_path, data))


@pytest.mark.parametrize("image", IMAGES, ids=lambda image: image.name)
def test_the_context_holds_every_file_that_the_dockerfile_reads(image):
    recipe = render(image)
    read = set(re.findall(r"type=bind,source=([^,]+)", recipe.dockerfile))
    for words in (line.split() for line in instructions(recipe.dockerfile)):
        if words[0] == "COPY" and not words[1].startswith("--from"):
            read |= {word for word in words[1:-1] if not word.startswith("--")}
    assert read == set(recipe.context)


def test_only_the_recipes_own_inputs_change_its_hash(tmp_path):
    data = matrix_data()
    data["frameworks"]["torch"]["1.13.1"]["pip"].append("six==1.17.0")
    pairs = zip(IMAGES, load(write_matrix(tmp_path, data)).images, strict=True)
    assert {old.framework for old, new in pairs if render(old).input_hash != render(new).input_hash} == {"torch"}

    recipe = render(IMAGES[0])
    edited = copy.deepcopy(recipe)
    edited.context["probe/probe.cu"] += b"\n"
    assert edited.input_hash != recipe.input_hash


def test_runtime_changes_leave_the_compile_stages_alone(tmp_path):
    data = matrix_data() | {"namespace": "other"}
    release = data["frameworks"]["torch"]["1.13.1"]
    release["pip"].append("six==1.17.0")
    release["variants"]["debian12"]["runtime_apt"].append("less")
    release["summary"] = "Another label"
    old, new = (
        instructions(render(images[4]).dockerfile) for images in (IMAGES, load(write_matrix(tmp_path, data)).images)
    )
    runtime = old.index("FROM env AS runtime")
    assert old[:runtime] == new[:runtime]
    assert old[runtime:] != new[runtime:]


def test_render_check_finds_drift_and_render_mends_it(tmp_path):
    matrix = write_matrix(tmp_path, matrix_data())
    assert cli("render", "--check", "--matrix", matrix).returncode == 1
    assert not (tmp_path / "images").exists()
    assert cli("render", "--matrix", matrix).returncode == 0

    edited, stale, own = (tmp_path / "images" / name / "Dockerfile" for name in (IMAGES[0].name, "stale", "own"))
    for file, text in ((stale, edited.read_text()), (own, "FROM scratch\n"), (edited, "FROM scratch\n")):
        file.parent.mkdir(exist_ok=True)
        file.write_text(text)
    drift = cli("render", "--check", "--matrix", matrix)
    assert (drift.returncode, str(edited) in drift.stderr, str(stale) in drift.stderr) == (1, True, True)

    assert cli("render", "--matrix", matrix).returncode == 0
    assert edited.read_text() == (paths.IMAGES / IMAGES[0].name / "Dockerfile").read_text()
    assert (stale.exists(), own.exists()) == (False, True)
