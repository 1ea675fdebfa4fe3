"""Download one input, verify it, and unpack it into a folder."""

import argparse
import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


class FetchError(Exception):
    pass


def verify(file: Path, sha256: str | None) -> None:
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    if sha256 is None:
        print(f"warning: {file.name} is not pinned; its sha256 is {digest.hexdigest()}")
    elif digest.hexdigest() != sha256:
        raise FetchError(f"checksum mismatch: {file.name} has sha256 {digest.hexdigest()}, not {sha256}")


def from_mirrors(urls: list[str], sha256: str | None, work: Path) -> Path:
    file = work / urls[0].partition("#")[0].rpartition("/")[2]
    for url in urls:
        curl = ["curl", "--fail", "--silent", "--show-error", "--location", "--output", str(file)]
        give_up_when_stalled = ["--connect-timeout", "15", "--speed-limit", "1000", "--speed-time", "60"]
        try:
            subprocess.run([*curl, *give_up_when_stalled, "--url", url], check=True)
            verify(file, sha256)
        except (subprocess.CalledProcessError, FetchError) as error:
            print(f"{url}: {error if isinstance(error, FetchError) else 'no complete answer'}")
        else:
            return file
    raise FetchError(f"no mirror gave a good copy of {file.name}")


def from_pypi(filename: str, sha256: str | None, work: Path) -> Path:
    # `pip download` would run a source archive's build scripts.
    from pypi_simple import PyPISimple, parse_filename

    with PyPISimple() as index:
        files = index.get_project_page(parse_filename(filename)[0], timeout=60).packages
    urls = [file.url for file in files if file.filename == filename]
    if not urls:
        raise FetchError(f"PyPI does not list {filename}")
    return from_mirrors(urls, sha256, work)


def from_debian(package: str, sha256: str | None, work: Path) -> Path:
    # Ask the archives that the base image already uses for sources too.
    lists = work / "sources"
    lists.mkdir()
    for source in [Path("/etc/apt/sources.list"), *Path("/etc/apt/sources.list.d").glob("*")]:
        if source.exists():
            (lists / source.name).write_text(re.sub(r"(?m)^(Types: )?deb\b(?!-)", r"\1deb-src", source.read_text()))
    apt = ["apt-get", "-qq", "-o", "Dir::Etc::SourceList=-", "-o", f"Dir::Etc::SourceParts={lists}"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "source", "--download-only", "--tar-only", package], check=True, cwd=work)
    archives = sorted(work.glob("*.orig.tar.*"))
    if not archives:
        raise FetchError(f"Debian's source package {package} has no upstream archive")
    verify(archives[0], sha256)
    return archives[0]


def from_git(urls: list[str], tag: str, commit: str | None, work: Path) -> Path:
    tree = work / "tree"
    for url in urls:
        shutil.rmtree(tree, ignore_errors=True)
        clone = ["git", "-c", "advice.detachedHead=false", "clone", "--quiet", "--depth=1", f"--branch={tag}"]
        if subprocess.run([*clone, "--", url, str(tree)], check=False).returncode:
            continue
        found = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=tree, text=True).strip()
        if commit is None:
            print(f"warning: {tag} of {url} is not pinned; it is commit {found}")
        elif found != commit:
            print(f"{url}: {tag} is commit {found}, not {commit}")
            continue
        subprocess.run(["git", "submodule", "--quiet", "update", "--init", "--recursive"], check=True, cwd=tree)
        # Git's files differ between clones, which would rerun the compile.
        subprocess.run(["find", ".", "-name", ".git", "-prune", "-exec", "rm", "-r", "{}", "+"], check=True, cwd=tree)
        return tree
    raise FetchError(f"no mirror gave a good copy of {tag} of {urls[0]}")


def unpack(archive: Path, work: Path) -> Path:
    tree = work / "tree"
    tree.mkdir()
    if archive.suffix in (".whl", ".zip"):
        subprocess.run(["unzip", "-q", str(archive), "-d", str(tree)], check=True)
    else:
        subprocess.run(
            ["tar", "-xf", str(archive), "-C", str(tree), "--strip-components=1", "--no-same-owner"], check=True
        )
    return tree


def fetch(arguments: argparse.Namespace, work: Path) -> Path:
    if arguments.git:
        return from_git(arguments.git, arguments.tag, arguments.commit, work)
    if arguments.pypi:
        file = from_pypi(arguments.pypi, arguments.sha256, work)
    elif arguments.debian:
        file = from_debian(arguments.debian, arguments.sha256, work)
    else:
        file = from_mirrors(arguments.url, arguments.sha256, work)
    return file if arguments.no_unpack else unpack(file, work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("destination", type=Path)
    origin = parser.add_mutually_exclusive_group(required=True)
    origin.add_argument("--url", action="append", help="repeat for mirrors")
    origin.add_argument("--git", action="append", help="repeat for mirrors")
    origin.add_argument("--pypi", metavar="FILENAME")
    origin.add_argument("--debian", metavar="SOURCE_PACKAGE")
    for option in ("--sha256", "--tag", "--commit"):
        parser.add_argument(option)
    parser.add_argument("--folder", default=".", help="keep only this folder of the archive")
    parser.add_argument("--no-unpack", action="store_true", help="the destination is the file itself")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as work:
        try:
            fetched = fetch(arguments, Path(work)) / arguments.folder
            if not fetched.exists():
                raise FetchError(f"the download has no folder {arguments.folder}")
        except (FetchError, subprocess.CalledProcessError, OSError) as error:
            sys.exit(f"fetch error: {error}")
        arguments.destination.parent.mkdir(parents=True, exist_ok=True)
        if arguments.destination.is_dir():
            # An archive without submodules has an empty folder in the place of each.
            arguments.destination.rmdir()
        shutil.move(fetched, arguments.destination)


if __name__ == "__main__":
    main()
