"""The scripts that run inside a build, against servers and repositories on this machine."""

import hashlib
import io
import subprocess
import sys
import tarfile
from http.server import BaseHTTPRequestHandler

import pytest
from support import ROOT, serving

SCRIPTS = ROOT / "templates/build"


def make_archive():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        info = tarfile.TarInfo("project-1.0/inner/file")
        info.size = 4
        archive.addfile(info, io.BytesIO(b"text"))
    return buffer.getvalue()


ARCHIVE = make_archive()
SHA256 = hashlib.sha256(ARCHIVE).hexdigest()


@pytest.fixture
def mirror():
    class Mirror(BaseHTTPRequestHandler):
        was_flaky = False

        def do_GET(self):
            kind = self.path.split("/")[1]
            if kind == "flaky":
                kind, Mirror.was_flaky = "good" if Mirror.was_flaky else "cut", True
            self.send_response(404 if kind == "gone" else 200)
            self.send_header("Content-Length", str(len(ARCHIVE)))
            self.end_headers()
            self.wfile.write({"cut": ARCHIVE[:20], "altered": ARCHIVE[::-1]}.get(kind, ARCHIVE))

    with serving(Mirror) as port:
        yield lambda kind: f"--url=http://127.0.0.1:{port}/{kind}/project.tar.gz"


def run(script, *arguments, through=()):
    command = [*through, sys.executable, SCRIPTS / script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("first", ["good", "gone", "cut", "altered"])
def test_a_bad_mirror_is_passed_over(tmp_path, mirror, first):
    result = run("fetch.py", tmp_path / "out", mirror(first), mirror("good"), "--sha256", SHA256, "--folder", "inner")
    assert result.returncode == 0
    assert (tmp_path / "out/file").read_text() == "text"


def test_a_wrong_checksum_stops_the_build(tmp_path, mirror):
    result = run("fetch.py", tmp_path / "out", mirror("altered"), "--sha256", SHA256)
    assert result.returncode == 1
    assert "checksum mismatch" in result.stdout
    assert not (tmp_path / "out").exists()


def test_a_cut_download_is_retried(tmp_path, mirror):
    arguments = (tmp_path / "file", mirror("flaky"), "--sha256", SHA256, "--no-unpack")
    result = run("fetch.py", *arguments, through=("sh", SCRIPTS / "online"))
    assert "Retrying" in result.stderr
    assert (tmp_path / "file").read_bytes() == ARCHIVE


def test_a_git_tag_must_be_the_pinned_commit(tmp_path, monkeypatch):
    settings = {"protocol.file.allow": "always", "user.name": "test", "user.email": "test@example.org"}
    monkeypatch.setenv("GIT_CONFIG_PARAMETERS", " ".join(f"'{key}={value}'" for key, value in settings.items()))
    script = """
        git init -q sub && cd sub && echo text >file && git add . && git commit -qm one && cd ..
        git init -q top && cd top && git submodule -q add ../sub && git commit -qm one && git tag v1 && git rev-parse v1
    """
    commit = subprocess.check_output(["sh", "-ec", script], cwd=tmp_path, text=True).strip()
    origin = (f"--git={tmp_path}/absent", f"--git=file://{tmp_path}/top", "--tag=v1")

    assert f"is commit {commit}, not" in run("fetch.py", tmp_path / "out", *origin, "--commit", "0" * 40).stdout
    assert not (tmp_path / "out").exists()
    assert run("fetch.py", tmp_path / "out", *origin, "--commit", commit).returncode == 0
    assert (tmp_path / "out/sub/file").read_text() == "text\n"
    assert not list((tmp_path / "out").rglob(".git"))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--match=a.", "--count=2"], "X ab X"),
        (["--match=a."], "X ab X"),
        (["--match=a.", "--count=1"], None),
        (["--match=absent"], None),
    ],
)
def test_an_edit_applies_only_with_the_expected_count(tmp_path, options, expected):
    (tmp_path / "file").write_text("a. ab a.")
    result = run("edit_source.py", tmp_path / "file", "--replacement=X", *options)
    assert result.returncode == (0 if expected else 1)
    assert (tmp_path / "file").read_text() == (expected or "a. ab a.")
