import os
import subprocess
from pathlib import Path

import torch.utils
from setuptools import setup

version = os.environ["BUILD_VERSION"]


def _fetch_third_party_libraries():
    subprocess.check_call(["git", "submodule", "update"])


if version.startswith(("0.11.", "0.12.", "0.13.")):
    _fetch_third_party_libraries()
assert os.environ["BUILD_SOX"] == os.environ["BUILD_KALDI"] == "0", "these download and patch their sources"
folders = [f"-DCMAKE_PREFIX_PATH={torch.utils.cmake_prefix_path}", f"-DCMAKE_INSTALL_PREFIX={Path.cwd()}/torchaudio"]
subprocess.check_call(["cmake", "-S.", "-Bbuild", "-GNinja", *folders])
subprocess.check_call(["cmake", "--build", "build", "--target", "install"])
assert "audio.cpp.o" in Path(os.environ["JOB_LEDGER"]).read_text(), "the compile bypassed the ledger"
Path("torchaudio/version.py").write_text(f"__version__ = {version!r}\n")
setup(name="torchaudio", version=version, packages=["torchaudio"], package_data={"torchaudio": ["*.so"]})
