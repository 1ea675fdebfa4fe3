summary: PyTorch and torchvision, compiled from source
kind: source
lacks: [torchaudio., MAGMA.]
supports:
  cuda: ["10.2", "11.6", "11.7", "11.8"]
  cudnn: "7"
  python: ["3.7", "3.8", "3.9", "3.10"]
disk_gib: 30
# For chat templates, transformers counts on the Jinja that PyTorch 2 would bring.
pip: [jinja2, numpy, pillow, requests, typing-extensions]
# The published torchaudio is linked to the published PyTorch.
pip_constraints: [numpy<2, setuptools<70, torchaudio<0]
build_pip: [numpy, pyyaml, typing-extensions, wheel==0.43.0]
compile:
  torch:
    version: 1.13.1
    job_memory_mib: 3000
    flags: torch
    edits:
      - no-avx-512
      - complex-dot
  torchvision:
    version: 0.14.1
    job_memory_mib: 3000
    flags: torchvision
for_cc:
  3.0-3.7:
    compile:
      torch:
        edits:
          - sparse-products
          - reason: cuBLASLt is made for newer cards, so a product with a bias takes plain cuBLAS.
            file: aten/src/ATen/native/cuda/Blas.cpp
            match: CUDA_VERSION >= 11040
            replacement: "0"
            count: 1
  "3.0":
    lacks: [nvFuser. TorchScript fuses through NNC.]
    # nvFuser plans for 255 registers a thread, where sm_30 has 63.
    environment:
      PYTORCH_JIT_USE_NNC_NOT_NVFUSER: "1"
    compile:
      torch:
        edits:
          - accept-cc-3.0
          - no-ldg
          - reason: The libraries are CUDA 10.2's, but cub is Debian's, so ask cub for its release.
            file: aten/src/ATen/cuda/cub_definitions.cuh
            match: CUDA_VERSION >= 11000
            replacement: "1"
            count: 1
          - reason: That cub takes its namespace in the newer way.
            file: cmake/Dependencies.cmake
            match: LESS 11.5
            replacement: LESS 10.2
            count: 1
upstream_tests:
  files: [test_torch.py, test_autograd.py]
  pip:
    - expecttest==0.1.6
    - hypothesis==6.168.5
    # SciPy brings NumPy along, which must be the image's release.
    - numpy==1.26.4
    - psutil==7.2.2
    - pytest==7.4.4
    - pyyaml==6.0.2
    - scipy==1.10.1
variants:
  debian12:
    lacks: [torch.distributed or NCCL.]
    build_apt:
      - cmake
      - flatbuffers-compiler-dev
      - libcpuinfo-dev
      - libeigen3-dev
      - libflatbuffers-dev
      - libfmt-dev
      - libfp16-dev
      - libfxdiv-dev
      - libjpeg-dev
      - libonnx-dev
      - libopenblas-openmp-dev
      - libpng-dev
      - libprotobuf-dev
      - libprotoc-dev
      - libpsimd-dev
      - libpthreadpool-dev
      - libsleef-dev
      - ninja-build
      - protobuf-compiler
      - pybind11-dev
    runtime_apt:
      - libcpuinfo0
      - libgomp1
      - libjpeg62-turbo
      - libonnx1
      - libopenblas0-openmp
      - libpng16-16
      - libprotobuf32
      - libpthreadpool0
      - libsleef3
    # PyTorch's headers include these, and a wheel that took them from the system has no copy.
    devel_apt: [libsleef-dev, pybind11-dev]
    sources:
      torch:
        debian: pytorch
        sha256: d0355588b8528566d477e6ebf1b4d9d036a6fd75711339f66b27472ce5879dc7
        # Debian's archive has no submodules. System libraries and the entries below replace them.
        flags:
          BUILD_CUSTOM_PROTOBUF: "OFF"
          ONNX_NAMESPACE: onnx
          USE_DISTRIBUTED: "0"
          USE_NCCL: "0"
          USE_SYSTEM_LIBS: "1"
        add:
          third_party/pocketfft:
            pypi: scipy-1.10.1.tar.gz
            sha256: 2cf9dfb80a7b4589ba4c40ce7588986d6d5cebc5457cad2c2880f6bc2d42f3a5
            folder: scipy/fft/_pocketfft
        flatbuffer_schemas: [torch/csrc/jit/serialization/mobile_bytecode.fbs]
        # These are compiled in, so no package brings their texts into the image.
        licenses:
          eigen: /usr/share/doc/libeigen3-dev/copyright
          flatbuffers: /usr/share/doc/libflatbuffers-dev/copyright
          fmt: /usr/share/doc/libfmt-dev/copyright
          fp16: /usr/share/doc/libfp16-dev/copyright
          pocketfft: third_party/pocketfft/LICENSE.md
          pybind11: /usr/share/doc/pybind11-dev/copyright
        edits:
          - reason: foxi is a missing submodule that only Caffe2 uses.
            file: cmake/Dependencies.cmake
            match: add_subdirectory(${CMAKE_CURRENT_LIST_DIR}/../third_party/foxi
            replacement: "#"
            count: 1
          - reason: Do not link foxi either.
            file: cmake/Dependencies.cmake
            match: LIBS foxi_loader
            replacement: LIBS
            count: 1
          - reason: Take fmt from the system.
            file: cmake/Dependencies.cmake
            match: add_subdirectory(${PROJECT_SOURCE_DIR}/third_party/fmt)
            replacement: find_package(fmt REQUIRED)
            count: 1
          - reason: The system's fmt target has a namespace.
            file: cmake/Dependencies.cmake
            match: (fmt-header-only
            replacement: (fmt::fmt-header-only
            count: 1
          - reason: The system's fmt writes to an iterator, not to a buffer.
            file: torch/csrc/Exceptions.cpp
            match: " buf,"
            replacement: " std::back_inserter(buf),"
            count: 1
          - reason: USE_SYSTEM_LIBS looks for XNNPACK even when it is turned off.
            file: CMakeLists.txt
            match: USE_SYSTEM_XNNPACK ON
            replacement: USE_SYSTEM_XNNPACK OFF
            count: 1
          - reason: Without Kineto the profiler still needs the names of its activity types.
            file: torch/csrc/profiler/kineto_shim.h
            match: "#include <ActivityType.h>"
            replacement: >-
              namespace libkineto { enum class ActivityType { CONCURRENT_KERNEL, CPU_INSTANT_EVENT, CPU_OP,
              CUDA_PROFILER_RANGE, CUDA_RUNTIME, EXTERNAL_CORRELATION, GLOW_RUNTIME, GPU_MEMCPY, GPU_MEMSET,
              GPU_USER_ANNOTATION, PYTHON_FUNCTION, USER_ANNOTATION }; }
            count: 1
      torchvision:
        debian: pytorch-vision
        sha256: ced67e1cf1f97e168cdf271851a4d0b6d382ab7936e7bcbb39aaa87239c324b6
  ubuntu22.04:
    build_apt: [cmake, libjpeg-dev, libopenblas-openmp-dev, libpng-dev, make, ninja-build]
    runtime_apt: [libgomp1, libjpeg-turbo8, libopenblas0-openmp, libpng16-16]
    sources:
      torch:
        git: [https://github.com/pytorch/pytorch]
        tag: v1.13.1
        commit: 49444c3e546bf240bed24a101e747422d1f8a0ee
        flags:
          USE_DISTRIBUTED: "1"
          USE_NCCL: "1"
      torchvision:
        git: [https://github.com/pytorch/vision]
        tag: v0.14.1
        commit: 5e8e2f125f140d1e908cf424a6a85cacad758125
