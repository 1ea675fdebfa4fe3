summary: PyTorch, torchvision and torchaudio, compiled from source
kind: source
lacks:
  - NCCL, only Gloo.
  - nvFuser. TorchScript fuses through NNC.
  - sox, Kaldi, FFmpeg or CUDA kernels in torchaudio.
supports:
  cuda: ["10.2"]
  cudnn: "7"
  python: ["3.7", "3.8", "3.9", "3.10"]
disk_gib: 30
# For chat templates, transformers counts on the Jinja that PyTorch 2 would bring.
pip: [jinja2, numpy, pillow, requests, soundfile, typing-extensions]
pip_constraints: [numpy<2, setuptools<70]
build_pip: [cmake<4, ninja, numpy, pyyaml, six, typing-extensions, wheel==0.43.0]
# nvFuser plans for 255 registers a thread, where sm_30 has 63.
environment:
  PYTORCH_JIT_USE_NNC_NOT_NVFUSER: "1"
magma: 2.5.4
compile:
  torch:
    version: 1.13.1
    job_memory_mib: 3000
    flags:
      - torch
      - torch-with-magma
      - torch-without-nccl
      - USE_PYTORCH_QNNPACK: "0"
    edits:
      - no-avx-512
      - complex-dot
      - accept-cc-3.0
      - no-ldg
  torchvision:
    version: 0.14.1
    job_memory_mib: 3000
    flags: torchvision
  torchaudio:
    version: 0.13.1
    builder: cmake
    device_code: false
    job_memory_mib: 3000
    flags: torchaudio
    edits:
      - reason: setup.py would download sox and its codecs, some from dead addresses, even with BUILD_SOX=0.
        file: setup.py
        match: "  _fetch_third_party_libraries()"
        replacement: "  pass"
        unverified: true
variants:
  ubuntu22.04:
    build_apt: [libjpeg-dev, libopenblas-dev, libpng-dev, make]
    runtime_apt: [libgomp1, libjpeg-turbo8, libopenblas0-openmp, libpng16-16]
    sources:
      torch:
        git: [https://github.com/pytorch/pytorch]
        tag: v1.13.1
        commit: 49444c3e546bf240bed24a101e747422d1f8a0ee
      torchvision:
        git: [https://github.com/pytorch/vision]
        tag: v0.14.1
        commit: 5e8e2f125f140d1e908cf424a6a85cacad758125
      torchaudio:
        git: [https://github.com/pytorch/audio]
        tag: v0.13.1
        commit: b90d79882c3521fb3882833320b4b85df3b622f4
