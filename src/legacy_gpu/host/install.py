"""The changes to the host that `setup` makes when it is asked to."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from legacy_gpu.errors import HostError

_DEBIAN_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


def _find(program: str) -> str | None:
    return shutil.which(program, path=f"{os.environ.get('PATH', '')}:/usr/sbin:/sbin")


def _as_root(*command: str) -> list[str]:
    if os.geteuid() == 0:
        return list(command)
    if not _find("sudo"):
        raise HostError(f"Running {command[0]} needs root, and sudo is missing.", "Run this command as root.")
    return ["sudo", "--preserve-env=http_proxy,https_proxy,no_proxy", *command]


def _run(*command: str) -> None:
    print(f"+ {shlex.join(command)}", flush=True)
    if subprocess.run(_as_root(*command), check=False).returncode:
        raise HostError(f"`{shlex.join(command)}` failed.", "Mend what it reports above, and run this again.")


def _apt_install(*packages: str) -> None:
    if not _find("apt-get"):
        raise HostError("Only hosts with apt can be set up by this tool.", f"Install {', '.join(packages)} yourself.")
    # One unreachable third-party archive is no reason to stop: the install says if it matters.
    subprocess.run(_as_root("apt-get", "update", "-qq"), check=False)
    _run("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-qy", "--no-install-recommends", *packages)


def _first_packaged(*names: str) -> list[str]:
    known = subprocess.run(["apt-cache", "pkgnames", "docker"], capture_output=True, text=True, check=False)
    return [name for name in names if name in known.stdout.split()][:1]


def install_engine() -> None:
    if not _find("dockerd"):
        _apt_install("docker.io", "iptables", "apparmor")
        # Newer distributions package the client on its own.
        if not Path("/usr/bin/docker").exists():
            _apt_install("docker-cli")


def install_buildx() -> None:
    packages = _first_packaged("docker-buildx-plugin", "docker-buildx") if _find("apt-cache") else []
    if packages:
        _apt_install(*packages)


def start_engine(log: Path) -> None:
    if Path("/run/systemd/system").is_dir():
        _run("systemctl", "start", "docker")
        return
    print(f"+ dockerd, logging to {log}", flush=True)
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("w") as output:
        command = _as_root("setsid", "--fork", _find("dockerd") or "dockerd")
        subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, check=False)


def bootstrap_debian(suite: str, archive: Path) -> None:
    """Write a minimal Debian root file system as a tar archive."""
    if not _find("mmdebstrap") or not _DEBIAN_KEYRING.exists():
        _apt_install("mmdebstrap", "debian-archive-keyring")
    _run("mmdebstrap", "--quiet", "--variant=minbase", "--architectures=amd64", suite, str(archive))
