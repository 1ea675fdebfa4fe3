"""Tests on a real engine. They name their images in a namespace of their own, and remove only those."""

import os
import secrets
import subprocess
from types import SimpleNamespace

import pytest
from support import cli, matrix_data, write_matrix

from legacy_gpu.engine import client, images
from legacy_gpu.engine.buildkit import BuildKit
from legacy_gpu.host import network
from legacy_gpu.matrix.load import load


@pytest.fixture(scope="session")
def engine():
    return client.connect()


@pytest.fixture(scope="session")
def base(engine):
    name = images.bootstrapped_base("debian12")
    assert images.find(engine, name), "Run `invoke setup --bootstrap` first, so that no registry is contacted."
    return name


@pytest.fixture(scope="session")
def namespace(engine):
    name = f"legacy-test-{secrets.token_hex(4)}"
    yield name
    for image in engine.api.images.list():
        for tag in image.tags:
            if name in tag:
                images.untag(engine, tag)


@pytest.fixture(scope="session")
def buildkit():
    return BuildKit(client=client.buildkit_client(), network=network.detect())


@pytest.fixture(scope="session")
def docker_build(base, buildkit):
    """A plain `docker build`, as a user without the tool would type it."""

    def build(*arguments, dockerfile=None):
        command = [
            buildkit.client,
            "build",
            f"--build-arg=BASE={base}",
            f"--secret=id=ca,src={buildkit.network.ca_bundle}",
        ]
        environment = os.environ | {"DOCKER_BUILDKIT": "1"}
        result = subprocess.run(
            [*command, *map(str, arguments)],
            input=dockerfile,
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
        assert result.returncode == 0, result.stderr[-3000:]

    return build


@pytest.fixture(scope="session")
def built(tmp_path_factory, engine, base, namespace):
    """The cuda image, built by the tool."""
    folder = tmp_path_factory.mktemp("project")
    matrix = write_matrix(folder, matrix_data() | {"namespace": namespace})

    def run(*arguments, **environment):
        return cli(*arguments, "--matrix", matrix, LEGACY_GPU_STATE=str(folder / "state"), **environment)

    result = run("build", "--cc", "3.5", "--framework", "cuda")
    assert result.returncode == 0, result.stdout + result.stderr
    spec = load(matrix).images[0]
    return SimpleNamespace(folder=folder, run=run, output=result.stdout, spec=spec, image=images.find(engine, spec.tag))
