"""Loads the CUDA libraries by the names that frameworks use. This needs no card."""

import ctypes
import glob
import os
import re

from checks import require

_WANTED = re.compile(r"lib(cudart|cublas(Lt)?|cufft|curand|cusolver|cusparse|nvrtc|cudnn\w*)\.so\.[\d.]+$")


def load_all() -> "dict[str, ctypes.CDLL]":
    files = sorted(glob.glob("/opt/cuda/lib/*") + glob.glob("/opt/cudnn/lib/*"), key=len, reverse=True)
    # The shortest versioned name of each is its soname.
    names = {name.split(".")[0]: name for name in map(os.path.basename, files) if _WANTED.match(name)}
    require("libcudart" in names, "the image has no CUDA runtime")
    return {library: ctypes.CDLL(name) for library, name in sorted(names.items())}


def cudnn_version(loaded: "dict[str, ctypes.CDLL]") -> int:
    require("libcudnn" in loaded, "the image has no cuDNN")
    return int(loaded["libcudnn"].cudnnGetVersion())
