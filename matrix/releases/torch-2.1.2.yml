summary: PyTorch, torchvision and torchaudio, compiled from source
kind: source
lacks:
  - MAGMA.
  - compiler behind torch.compile.
  - sox, Kaldi, FFmpeg or CUDA kernels in torchaudio.
supports:
  cuda: ["11.8"]
  cudnn: "8.5"
  python: ["3.8", "3.9", "3.10", "3.11"]
disk_gib: 40
pip: [filelock, fsspec, jinja2, networkx, numpy, pillow, requests, soundfile, sympy, typing-extensions]
pip_constraints: [numpy<2, setuptools<70]
environment: no-triton
build_pip: [cmake<4, filelock, jinja2, networkx, ninja, numpy, pyyaml, sympy, typing-extensions, wheel==0.43.0]
compile:
  torch:
    version: 2.1.2
    job_memory_mib: 4000
    flags:
      - torch
      - BUILD_FUNCTORCH: "1"
        BUILD_NVFUSER: "0"
        USE_DISTRIBUTED: "1"
        USE_EXPERIMENTAL_CUDNN_V8_API: "1"
        USE_MEM_EFF_ATTENTION: "0"
        USE_NCCL: "1"
    edits:
      - complex-dot
  torchvision:
    version: 0.16.2
    job_memory_mib: 3000
    flags: torchvision
  torchaudio:
    version: 2.1.2
    builder: cmake
    device_code: false
    job_memory_mib: 3000
    flags: torchaudio
for_cc:
  3.0-3.7:
    environment: kepler
    compile:
      torch:
        edits:
          - sparse-products
          - full-card
          - reason: install-kepler-blas finds the test for bfloat16 by its two conditions, which this release has on two lines.
            file: torch/cuda/__init__.py
            match: major >= 8
            replacement: major >= 8 and cuda_maj_decide
            count: 1
variants:
  ubuntu22.04:
    build_apt: [libjpeg-dev, libopenblas-openmp-dev, libpng-dev, make]
    # This release hangs on a C++ traceback without addr2line, and has no switch for it.
    runtime_apt: [binutils, libgomp1, libjpeg-turbo8, libopenblas0-openmp, libpng16-16]
    sources:
      torch:
        urls:
          - https://github.com/pytorch/pytorch/releases/download/v2.1.2/pytorch-v2.1.2.tar.gz
        sha256: 85effbcce037bffa290aea775c9a4bad5f769cb229583450c40055501ee1acd7
      torchvision:
        git: [https://github.com/pytorch/vision]
        tag: v0.16.2
        commit: c6f39778e636ec40a69bdbc74386818c57a65af3
      torchaudio:
        git: [https://github.com/pytorch/audio]
        tag: v2.1.2
        commit: c4c1957d24b423200fd83591d46066135979a5a8
