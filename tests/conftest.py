import pytest


def pytest_addoption(parser):
    parser.addoption("--real-libraries", metavar="FOLDER", help="audit published libraries, downloading 4 GB to FOLDER")


@pytest.fixture(autouse=True)
def state_folder(tmp_path, monkeypatch):
    """No test touches the user's own logs and records."""
    monkeypatch.setenv("LEGACY_GPU_STATE", str(tmp_path / "state"))
    return tmp_path / "state"
