summary: PyTorch, torchvision and torchaudio, compiled from source
kind: source
lacks:
  - compiler behind torch.compile.
  - fused attention, 8-bit products or semi-structured sparsity on the GPU.
  - sox, FFmpeg or CUDA kernels in torchaudio.
supports:
  cuda: ["11.8"]
  cudnn: "8.5"
  python: ["3.9", "3.10", "3.11", "3.12"]
disk_gib: 40
cuda_libraries: [cublas, cublasLt, cudart, cufft, cupti, curand, cusolver, cusparse, nvjpeg, nvrtc, nvrtc-builtins, nvToolsExt]
conda_libraries:
  # The builds for CUDA 11.2. That for 11.8 has no sm_35, and 2.8.0 comes without headers.
  - libmagma=2.7.2=h09159a4_2
  - magma=2.7.2=h2cf16e7_3
  # From 2.23 it needs memory pools, which Kepler lacks.
  - nccl=2.22.3.1=hee583db_0
# From 2.4, NumPy needs SSE4.2, which a Phenom or a Core 2 lacks.
pip: [filelock, fsspec, jinja2, networkx, "numpy>=2,<2.4", pillow, soundfile, sympy==1.13.1, typing-extensions]
pip_constraints: [numpy<3]
environment: [no-triton, no-addr2line, no-hub-kernels]
installed_edits: builtin-list
build_pip: [cmake<4, ninja, numpy>=2, pyyaml, typing-extensions]
compile:
  torch:
    version: 2.6.0
    job_memory_mib: 3200
    flags:
      - torch
      - BUILD_FUNCTORCH: "1"
        USE_CUFILE: "0"
        USE_CUSPARSELT: "0"
        USE_DISTRIBUTED: "1"
        USE_MAGMA: "1"
        USE_MEM_EFF_ATTENTION: "0"
        USE_MPI: "0"
        USE_NCCL: "1"
        # This takes 48 sample files from 525 to 409 CPU seconds (benchmarks/compile_sample.py). The AVX2 kernels and
        # the optimisation level stay, as either would save a few percent of the compile and slow every run.
        USE_PRECOMPILED_HEADERS: "1"
        USE_SYSTEM_NCCL: "1"
        USE_XPU: "0"
    edits:
      - reason: Skip the AVX-512 copy of every CPU kernel.
        file: cmake/Codegen.cmake
        match: if(CXX_AVX512_FOUND)
        replacement: if(FALSE)
        count: 4
      - reason: CUTLASS's kernels for quantised weights need compute capability 8.0.
        file: aten/src/ATen/native/cuda/MixedDtypesLinear.cu
        match: defined(_MSC_VER)
        replacement: "1"
        count: 4
      - reason: So do its grouped products for nested tensors, which have a fallback.
        file: aten/src/ATen/native/nested/cuda/NestedTensorMatmul.cu
        match: ifndef _WIN32
        replacement: if 0
        count: 3
      - reason: This file includes CUTLASS without using it.
        file: aten/src/ATen/native/nested/cuda/NestedTensorTransformerFunctions.cu
        match: ifndef _WIN32
        replacement: if 0
        count: 1
      - reason: Semi-structured sparsity needs compute capability 8.0.
        file: aten/src/ATen/native/sparse/cuda/SparseSemiStructuredApplyDense.cu
        match: defined(_MSC_VER)
        replacement: "1"
        count: 3
      - reason: Semi-structured sparsity needs compute capability 8.0.
        file: aten/src/ATen/native/sparse/cuda/SparseSemiStructuredLinear.cu
        match: defined(_MSC_VER)
        replacement: "1"
        count: 4
      - reason: Semi-structured sparsity needs compute capability 8.0.
        file: aten/src/ATen/native/sparse/cuda/SparseSemiStructuredOps.cu
        match: defined(_MSC_VER)
        replacement: "1"
        count: 6
      - reason: Semi-structured sparsity needs compute capability 8.0.
        file: aten/src/ATen/native/sparse/cuda/SparseSemiStructuredTile.cu
        match: defined(_MSC_VER)
        replacement: "1"
        count: 3
      - reason: Semi-structured sparsity needs compute capability 8.0.
        file: aten/src/ATen/native/sparse/cuda/SparseSemiSturcturedApply.cu
        match: defined(_MSC_VER)
        replacement: "1"
        count: 3
      - complex-dot
  torchvision:
    version: 0.21.0
    job_memory_mib: 3000
    flags:
      - torchvision
      - TORCHVISION_USE_NVJPEG: "0"
        TORCHVISION_USE_WEBP: "0"
  torchaudio:
    version: 2.6.0
    builder: cmake
    device_code: false
    job_memory_mib: 3000
    flags: torchaudio
for_cc:
  3.0-3.7:
    environment: kepler
    installed_edits: cudnn-switch
    compile:
      torch:
        edits:
          - reason: cuBLASLt needs a newer card, so a product with a bias takes plain cuBLAS.
            file: aten/src/ATen/native/cuda/Blas.cpp
            match: = getDisableAddmmCudaLt()
            replacement: = true
            count: 1
          - reason: cuDNN's graph API is unproven on Kepler. TORCH_CUDNN_V8_API_DISABLED=0 still asks for it.
            file: aten/src/ATen/native/ConvUtils.h
            match: DISABLED") != true
            replacement: DISABLED") == false
            count: 1
          - sparse-products
          - full-card
upstream_tests:
  files: [test_torch.py, test_autograd.py, test_linalg.py]
  pip:
    - expecttest==0.3.0
    - hypothesis==6.178.0
    - numpy==2.3.5
    - psutil==7.2.2
    - pytest==7.4.4
    - pyyaml==6.0.5
    # In 1.18.1, kstest passes its arguments to the wrong function.
    - scipy==1.16.3
variants:
  debian12:
    lacks: [torch.distributed.rpc.]
    build_apt:
      - flatbuffers-compiler-dev
      - libcpuinfo-dev
      - libeigen3-dev
      - libflatbuffers-dev
      - libfp16-dev
      - libfxdiv-dev
      - libjpeg-dev
      - libopenblas-openmp-dev
      - libpng-dev
      - libprotobuf-dev
      - libprotoc-dev
      - libpsimd-dev
      - libpthreadpool-dev
      - libsleef-dev
      - libuv1-dev
      - nlohmann-json3-dev
      - protobuf-compiler
    runtime_apt:
      - libcpuinfo0
      - libgomp1
      - libjpeg62-turbo
      - libopenblas0-openmp
      - libpng16-16
      - libprotobuf32
      - libpthreadpool0
      - libsleef3
      - libuv1
    devel_apt: [libsleef-dev]
    sources:
      torch:
        debian: pytorch
        suite: trixie
        sha256: 099a9601bc40d67656e75735c44abedb0fbe92d08817852ab7472eebb7e6ddff
        # Debian's archive has no submodules. System libraries and the entries below replace them.
        flags:
          BUILD_CUSTOM_PROTOBUF: "OFF"
          USE_SYSTEM_CPUINFO: "1"
          USE_SYSTEM_EIGEN_INSTALL: "1"
          USE_SYSTEM_FP16: "1"
          USE_SYSTEM_FXDIV: "1"
          # Any value stops setup.py's search for submodules. CMake reads this one as off.
          USE_SYSTEM_LIBS: "0"
          USE_SYSTEM_NVTX: "1"
          USE_SYSTEM_PSIMD: "1"
          USE_SYSTEM_PTHREADPOOL: "1"
          USE_SYSTEM_SLEEF: "1"
          USE_TENSORPIPE: "0"
        add:
          third_party/cpp-httplib:
            debian: cpp-httplib
            suite: trixie
            sha256: c88f6495da71e778c82c22995b547a92ceb41cc4016f9028df67106a24b9210d
          third_party/cudnn_frontend:
            pypi: nvidia_cudnn_frontend-1.9.0-cp312-cp312-manylinux_2_27_x86_64.manylinux_2_28_x86_64.whl
            sha256: 28144f8e4cc67417dcf6cb25d8491cf514b5b8484711dbe574175d85d10c54ee
          third_party/fmt:
            debian: fmtlib
            suite: trixie
            sha256: 7000f214d2628f04174822f8048c573f1608194408d7931121595a03f1c18a17
          third_party/gloo:
            debian: gloo
            suite: trixie
            sha256: 66d6fadb7b07cfcff08f74ae2acfab504e780d6b7536ee74d2011718cda25030
          third_party/onnx:
            debian: onnx
            suite: trixie
            sha256: 8d5e983c36037003615e5a02d36b18fc286541bf52de1a78f6cf9f32005a820e
          third_party/pocketfft:
            pypi: scipy-1.10.1.tar.gz
            sha256: 2cf9dfb80a7b4589ba4c40ce7588986d6d5cebc5457cad2c2880f6bc2d42f3a5
            folder: scipy/fft/_pocketfft
          third_party/pybind11:
            pypi: pybind11-2.13.6-py3-none-any.whl
            sha256: 237c41e29157b962835d356b370ededd57594a26d5894a795960f0047cb5caf5
            folder: pybind11
          third_party/pybind11-metadata:
            pypi: pybind11-2.13.6-py3-none-any.whl
            sha256: 237c41e29157b962835d356b370ededd57594a26d5894a795960f0047cb5caf5
            folder: pybind11-2.13.6.dist-info
        flatbuffer_schemas: [torch/csrc/jit/serialization/mobile_bytecode.fbs]
        # These are compiled in, so no package brings their texts into the image.
        licenses:
          cpp-httplib: third_party/cpp-httplib/LICENSE
          cudnn-frontend: third_party/cudnn_frontend/nvidia_cudnn_frontend-1.9.0.dist-info/LICENSE.txt
          eigen: /usr/share/doc/libeigen3-dev/copyright
          flatbuffers: /usr/share/doc/libflatbuffers-dev/copyright
          fmt: third_party/fmt/LICENSE.rst
          fp16: /usr/share/doc/libfp16-dev/copyright
          gloo: third_party/gloo/LICENSE
          nlohmann-json: /usr/share/doc/nlohmann-json3-dev/copyright
          onnx: third_party/onnx/LICENSE
          pocketfft: third_party/pocketfft/LICENSE.md
          pybind11: third_party/pybind11-metadata/LICENSE
        edits:
          - reason: OpenTelemetry is a missing submodule that no file includes.
            file: torch/CMakeLists.txt
            match: opentelemetry::api
            replacement: ""
            count: 1
          - reason: The system's cpuinfo does not know AMX, which only oneDNN would use.
            file: aten/src/ATen/cpu/Utils.cpp
            match: cpuinfo_has_x86_amx_tile()
            replacement: "false"
            count: 1
          - reason: Nor does it know AMX for half precision.
            file: aten/src/ATen/cpu/Utils.cpp
            match: cpuinfo_has_x86_amx_fp16()
            replacement: "false"
            count: 1
          - reason: The rendezvous store uses libuv by default, which otherwise comes with TensorPipe.
            file: cmake/Dependencies.cmake
            match: "# ---[ profiling"
            replacement: add_compile_options(-DTORCH_USE_LIBUV)
            count: 1
          - reason: Link the system's libuv.
            file: cmake/Dependencies.cmake
            match: "# ---[ Onnx"
            replacement: "list(APPEND Caffe2_DEPENDENCY_LIBS uv) #"
            count: 1
          - reason: CUDA 11.8 has only the C header of NVTX 3, which is all that the profiler uses.
            file: torch/csrc/profiler/stubs/cuda.cpp
            match: nvtx3.hpp
            replacement: nvToolsExt.h
            count: 1
          - reason: It is also all that NVTX's bindings use.
            file: torch/csrc/cuda/shared/nvtx.cpp
            match: nvtx3.hpp
            replacement: nvToolsExt.h
            count: 1
          - reason: RPC does not import without TensorPipe, and PyTorch's modules import it wherever they see this name.
            file: torch/csrc/distributed/rpc/init.cpp
            match: '"_rpc_init"'
            replacement: '"_rpc_absent"'
            count: 1
          - reason: Without Kineto the profiler still needs the names of its activity types.
            file: torch/csrc/profiler/kineto_shim.h
            match: "#include <ActivityType.h>"
            replacement: namespace libkineto { enum class ActivityType { COLLECTIVE_COMM, CONCURRENT_KERNEL, CPU_INSTANT_EVENT, CPU_OP, CUDA_DRIVER, CUDA_PROFILER_RANGE, CUDA_RUNTIME, CUDA_SYNC, EXTERNAL_CORRELATION, GLOW_RUNTIME, GPU_MEMCPY, GPU_MEMSET, GPU_USER_ANNOTATION, MTIA_CCP_EVENTS, MTIA_RUNTIME, MTIA_WORKLOADD, OVERHEAD, PRIVATEUSE1_DRIVER, PRIVATEUSE1_RUNTIME, PYTHON_FUNCTION, USER_ANNOTATION, XPU_RUNTIME }; }
            count: 1
      torchvision:
        debian: pytorch-vision
        suite: trixie
        sha256: 0a4a967bbb7f9810f792cd0289a07fb98c8fb5d1303fae8b63e3a6b05d720058
      torchaudio:
        debian: pytorch-audio
        suite: trixie
        sha256: 3335d8fcf58c26acf3c628d751103b59226e01c91847ce56efb2a4e7ae8351ef
  ubuntu22.04:
    build_apt: [libjpeg-dev, libopenblas-openmp-dev, libpng-dev, make]
    runtime_apt: [libgomp1, libjpeg-turbo8, libopenblas0-openmp, libpng16-16]
    sources:
      torch:
        git: [https://github.com/pytorch/pytorch]
        tag: v2.6.0
        commit: 1eba9b3aa3c43f86f4a2c807ac8e12c4a7767340
      torchvision:
        git: [https://github.com/pytorch/vision]
        tag: v0.21.0
        commit: 7af698794eded568735f9519593603c1ec889eba
      torchaudio:
        git: [https://github.com/pytorch/audio]
        tag: v2.6.0
        commit: d8831425203385077a03c1d92cfbbe3bf2106008
