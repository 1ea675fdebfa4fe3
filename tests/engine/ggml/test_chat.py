"""Real weights give real answers: through the API, the web page and the terminal, and through Vulkan's shaders."""

import hashlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest
import requests
from playwright.sync_api import expect, sync_playwright
from support import ROOT, cli

from legacy_gpu.engine import containers

QUESTION = "What is the capital of France?"
# Chromium would call its maker's services.
NO_OTHER_HOST = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
LONG_PROMPT = (
    "The old lighthouse stood at the end of a narrow road, far from the nearest village. Every evening its keeper "
    "climbed the stairs, cleaned the great lamp, and wrote the weather into a thick book. In winter the storms were so "
    "strong that no boat could reach him for weeks, and he lived on bread, fish and tea. One night, as the wind rose "
    "again, he looked out over the water and saw"
)
EVERY_CHECK = """
import sys
sys.path.insert(0, '/opt/selftest')
import checks, selftest
selftest.import_checks()
for name in checks.CHECKS:
    print(name, *selftest.run_check(name, 'cuda'))
"""
COMPLETE = """
import json, pathlib, sys
sys.path.insert(0, '/opt/selftest')
import checks_llama
model, prompt, *options = sys.argv[1:]
with checks_llama._server(pathlib.Path(model), ['-c', '256', *options]) as port:
    request = {'prompt': prompt, 'n_predict': 8, 'temperature': 0, 'return_tokens': True}
    print(json.dumps(checks_llama._ask(port, 'POST', '/completion', request)[1]))
"""


@pytest.fixture(params=[pytest.param("llama.cpp:cc35", marks=pytest.mark.slow), "llama.cpp:cc30"])
def image(request, ggml_image):
    return ggml_image(request.param)


def answer(address):
    request = {"messages": [{"role": "user", "content": QUESTION}], "temperature": 0, "max_tokens": 12}
    reply = requests.post(f"{address}/v1/chat/completions", json=request, timeout=300)
    return reply.json()["choices"][0]["message"]["content"]


def output_of(engine, image, command, **options):
    with containers.started(engine, image.id, command, **options) as container:
        assert container.wait()["StatusCode"] == 0, container.logs().decode()
        return container.logs(stderr=False).decode()


def test_the_api_answers(image, smollm, served):
    with served(image, "llama-server", "-m", smollm, "-t", "1") as address:
        assert "Paris" in answer(address)
        assert smollm in requests.get(f"{address}/v1/models", timeout=60).text
        # The guide says that Ollama's API is not offered.
        assert requests.get(f"{address}/api/tags", timeout=60).status_code == 404
        from_another_site = requests.get(f"{address}/v1/models", headers={"Origin": "https://example.org"}, timeout=60)
        assert not from_another_site.headers.get("Access-Control-Allow-Origin")


@pytest.mark.slow
def test_the_web_page_answers(image, smollm, served):
    browser_file = shutil.which("chromium") or pytest.skip("needs the package chromium")
    command = ["llama-server", "-m", smollm, "-t", "1", "--temp", "0", "-n", "12"]
    with served(image, *command) as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser_file, args=NO_OTHER_HOST).new_page()
        page.set_default_timeout(300_000)
        page.goto(address)
        page.get_by_role("textbox").first.fill(QUESTION)
        page.get_by_role("button", name="Send", exact=True).click()
        expect(page.get_by_text("Paris").first).to_be_visible(timeout=300_000)


@pytest.mark.slow
def test_the_terminal_answers(image, smollm, models):
    chat = ["llama-cli", "-m", smollm, "-t", "1", "--temp", "0", "-n", "12", "--single-turn", "-p", QUESTION]
    result = cli("run", "--cpu", "--image", image.tag, "--", *chat, cwd=models)
    assert result.returncode == 0, result.stderr
    assert "Paris" in result.stdout


@pytest.fixture
def hub(engine, models, smollm):
    """A model hub with one repository, at the address under which containers reach this machine."""
    weights, commit = (models / smollm).read_bytes(), "1" * 40
    listing = [{"type": "file", "path": "smollm-Q4_K_M.gguf", "lfs": {"oid": hashlib.sha256(weights).hexdigest()}}]
    pages = {
        "/api/models/our/model/refs": json.dumps({"branches": [{"name": "main", "targetCommit": commit}]}).encode(),
        f"/api/models/our/model/tree/{commit}": json.dumps(listing).encode(),
        f"/our/model/resolve/{commit}/smollm-Q4_K_M.gguf": weights,
    }

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            page = pages.get(self.path.partition("?")[0], b"")
            self.send_response(200 if page else 404)
            self.send_header("Content-Length", str(len(page)))
            self.end_headers()
            return page

        def do_GET(self):
            page = self.do_HEAD()
            server.downloads += page is weights
            self.wfile.write(page)

    bridge = engine.api.networks.get("bridge").attrs["Options"]["com.docker.network.bridge.name"]
    gateway = psutil.net_if_addrs()[bridge][0].address
    with ThreadingHTTPServer((gateway, 0), Hub) as server:
        server.downloads, server.address = 0, f"http://{gateway}:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.slow
def test_a_downloaded_model_stays_in_the_home(image, served, hub, tmp_path, monkeypatch):
    # Away from the user's own models.
    monkeypatch.setenv("HF_HOME", str(tmp_path / "huggingface"))
    for _ in range(2):
        flags = ["--env", f"HF_ENDPOINT={hub.address}"]
        with served(image, "llama-server", "-hf", "our/model", "-t", "1", flags=flags) as address:
            assert "Paris" in answer(address)
    assert hub.downloads == 1


@pytest.mark.slow
def test_vulkan_gives_the_cpus_tokens(engine, ggml_image, smollm, models, lavapipe):
    options = lavapipe | {"mounts": lavapipe["mounts"] | {"/models": models}}
    command = ["python3", "-c", COMPLETE, f"/models/{smollm}", LONG_PROMPT]
    on_vulkan = json.loads(output_of(engine, ggml_image("llama.cpp:cc30"), [*command, "-lv", "4"], **options))
    log = (models / smollm).with_suffix(".log").read_text()
    on_cpu = json.loads(output_of(engine, ggml_image("llama.cpp:cc30"), [*command, "--device", "none"], **options))

    assert on_vulkan["tokens_evaluated"] > 64
    assert len(on_vulkan["tokens"]) == 8
    assert on_vulkan["tokens"] == on_cpu["tokens"]
    # With no flag given.
    for default in ("offloaded 31/31 layers", "n_ubatch = 32", "flash_attn = disabled"):
        assert default in " ".join(log.split())


@pytest.mark.slow
def test_our_cpu_backend_beats_conda_forges(ggml_image, smollm, models):
    ggml_image("llama.cpp:cc30")
    quantize = ["llama-quantize", smollm, "small.gguf", "Q4_K_M"]
    assert cli("run", "--cpu", "--image", ggml_image("llama.cpp:cc35").tag, "--", *quantize, cwd=models).returncode == 0
    result = cli(ROOT / "benchmarks/ggml_cpu.py", models / "small.gguf", program="python")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.slow
def test_the_selftest_passes_on_vulkan(engine, ggml_image, lavapipe):
    image = ggml_image("llama.cpp:cc30")
    rows = output_of(engine, image, ["python3", "-c", EVERY_CHECK], **lavapipe).splitlines()
    assert sorted(rows) == sorted(f"{name} passed " for name in image.spec.framework_part.declared_checks)
