"""whisper-tiny transcribes real speech, from the files that people have."""

import pytest
import requests
from support import cli

pytestmark = pytest.mark.slow
SAID = "ask what you can do for your country"
SPEECH = "source/samples/jfk.wav"
# Of the 30 seconds that the encoder looks at, the recording fills 11.
QUICKLY = ["-t", "1", "-bs", "1", "-bo", "1", "-ac", "640"]
VIDEO = ["-f", "lavfi", "-i", "color=size=32x32:duration=11", "-c:v", "mpeg4"]
FILES = {"cd.wav": [], "a.mp3": [], "a.flac": [], "a.ogg": [], "a.opus": [], "it's $HOME.m4a": [], "film.mp4": VIDEO}


@pytest.fixture(scope="module")
def run(ggml_image, models, tmp_path_factory):
    folders = {name: str(tmp_path_factory.mktemp("folder")) for name in ("LEGACY_GPU_STATE", "LEGACY_GPU_HOME")}
    image = ggml_image("whisper.cpp:cc35")
    return lambda *command: cli("run", "--cpu", "--image", image.tag, "--", *command, cwd=models, **folders)


@pytest.fixture(scope="module")
def recordings(run, whisper_tiny):
    for name, options in FILES.items():
        assert run("ffmpeg", "-i", SPEECH, *options, "-ar", "48000", "-ac", "2", name).returncode == 0
    return list(FILES)


def test_the_command_line_transcribes_each_format(run, whisper_tiny, recordings, models):
    result = run("whisper-cli", "-m", whisper_tiny, *QUICKLY, "--output-txt", *recordings)
    assert result.returncode == 0, result.stderr
    for name in recordings:
        assert SAID in " ".join((models / f"{name}.txt").read_text().lower().split()), name


def test_a_file_that_is_no_audio_fails_the_command(run, whisper_tiny):
    result = run("whisper-cli", "-m", whisper_tiny, "source/LICENSE")
    assert result.returncode == 2
    assert "failed to ffmpeg decode 'source/LICENSE'" in result.stderr


def test_the_server_transcribes(ggml_image, served, whisper_tiny, recordings, models):
    with served(ggml_image("whisper.cpp:cc35"), "whisper-server", "-m", whisper_tiny, *QUICKLY) as address:
        upload = {"file": (models / "it's $HOME.m4a").read_bytes()}
        text = requests.post(f"{address}/inference", files=upload, timeout=300).json()["text"]
    assert SAID in " ".join(text.lower().split())


@pytest.mark.parametrize("allowed", ["", "https://example.org"])
def test_only_a_site_that_the_user_names_may_read_the_server(ggml_image, served, whisper_tiny, allowed):
    flags = ["--env", f"WHISPER_CORS_ORIGIN={allowed}"] if allowed else []
    with served(ggml_image("whisper.cpp:cc35"), "whisper-server", "-m", whisper_tiny, flags=flags) as address:
        reply = requests.get(f"{address}/health", headers={"Origin": "https://example.org"}, timeout=60)
    assert reply.headers.get("Access-Control-Allow-Origin", "") == allowed
