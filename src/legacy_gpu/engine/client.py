"""Finds an engine that answers, and a Docker client that can drive its BuildKit."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import docker
from docker.errors import DockerException

from legacy_gpu.errors import HostError

OLDEST_ENGINE = (20, 10)
# From this release on, the client builds with BuildKit only through the buildx plugin.
_FIRST_CLIENT_NEEDING_BUILDX = (23, 0)
# Tagging and exporting an image of several GB on a hard disk takes minutes.
_TIMEOUT_SECONDS = 1800


class EngineDownError(HostError):
    pass


class NoBuildKitError(HostError):
    pass


@dataclass(frozen=True, kw_only=True)
class Engine:
    api: docker.DockerClient
    address: str
    version: str

    @property
    def is_local(self) -> bool:
        return self.address.startswith("unix://")


def _output(*command: str) -> str | None:
    try:
        result = subprocess.run(command, capture_output=True, text=True, timeout=30, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return result.stdout.strip() if result.returncode == 0 else None


def _release(text: str) -> tuple[int, ...]:
    match = re.search(r"(\d+)\.(\d+)", text)
    return tuple(map(int, match.groups())) if match else ()


def _clients() -> list[str]:
    candidates = [Path(folder, "docker") for folder in os.get_exec_path()]
    return list(dict.fromkeys(str(file) for file in candidates if file.is_file() and os.access(file, os.X_OK)))


def _address() -> str:
    """The SDK ignores Docker contexts, so the client is asked where it would connect."""
    if address := os.environ.get("DOCKER_HOST"):
        return address
    query = ("context", "inspect", "--format", "{{.Endpoints.docker.Host}}")
    answers = (_output(client, *query) for client in _clients())
    return next(filter(None, answers), "unix:///var/run/docker.sock")


def connect() -> Engine:
    address = _address()
    try:
        api = docker.from_env(environment={**os.environ, "DOCKER_HOST": address}, timeout=15, use_ssh_client=True)
        version = str(api.version()["Version"])
    except (DockerException, OSError) as error:
        if "Permission denied" in str(error):
            raise HostError(
                f"You may not use the Docker engine at {address}.",
                "Run `sudo usermod -aG docker $USER` and log in again, or run this command as root.",
            ) from error
        raise EngineDownError(
            f"No Docker engine answers at {address}.", "Start yours, or run `legacy-gpu setup --install`."
        ) from error
    if _release(version) < OLDEST_ENGINE:
        raise HostError(
            f"The engine, version {version}, has no BuildKit that will do.", "Install Docker 20.10 or later."
        )
    api.api.timeout = _TIMEOUT_SECONDS
    return Engine(api=api, address=address, version=version)


def buildkit_client() -> str:
    """The first `docker` on PATH that can build with BuildKit."""
    for client in _clients():
        banner = _output(client, "--version") or ""
        has_built_in = banner.startswith("Docker") and OLDEST_ENGINE <= _release(banner) < _FIRST_CLIENT_NEEDING_BUILDX
        if has_built_in or (banner.startswith("Docker") and _output(client, "buildx", "version")):
            return client
    raise NoBuildKitError(
        "No Docker client on PATH can build with BuildKit.",
        "Install the Docker client and its buildx plugin, or run `legacy-gpu setup --install`.",
    )
