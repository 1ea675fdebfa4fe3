# legacy/torch:2.6.0-cc35-ubuntu22.04: PyTorch, torchvision and torchaudio, compiled from source.
#
# To build it without the tool, from the repository's root:
#
#   DOCKER_BUILDKIT=1 docker build -f images/torch-2.6.0-cc35-ubuntu22.04/Dockerfile -t legacy/torch:2.6.0-cc35-ubuntu22.04 templates
#
# `--target devel` adds nvcc and gcc.
# Behind a proxy that inspects TLS, add `--secret id=ca,src=BUNDLE`.

# Steps are separate so that a failure loses only the last one.
# hadolint global ignore=DL3059

ARG BASE=ubuntu:22.04

FROM ${BASE} AS base
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    --mount=type=bind,source=scripts/apt-install,target=/tmp/apt-install \
    sh /tmp/online sh /tmp/apt-install \
        ca-certificates

FROM base AS builder
COPY --chmod=755 scripts/online scripts/apt-install /usr/local/bin/

# Downloads and unpacks. Nothing of this stage reaches the image.
FROM builder AS tools
RUN --mount=type=secret,id=ca online apt-install \
        curl \
        git \
        python3-venv \
        unzip \
        xz-utils
RUN --mount=type=secret,id=ca python3 -m venv /opt/tools \
    && online /opt/tools/bin/pip install --no-cache-dir py-rattler==0.30.0 pypi-simple==1.8.0
ENV PATH=/opt/tools/bin:$PATH

FROM tools AS cuda
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/conda_install.py,target=/tmp/conda_install.py \
    online python /tmp/conda_install.py --no-deps /opt/cuda \
        cudatoolkit=11.8.0=h4ba93d1_13
# Only what the framework links.
RUN ls /opt/cuda/lib/libcublas.so.* /opt/cuda/lib/libcublasLt.so.* /opt/cuda/lib/libcudart.so.* /opt/cuda/lib/libcufft.so.* /opt/cuda/lib/libcupti.so.* /opt/cuda/lib/libcurand.so.* /opt/cuda/lib/libcusolver.so.* /opt/cuda/lib/libcusparse.so.* /opt/cuda/lib/libnvjpeg.so.* /opt/cuda/lib/libnvrtc.so.* /opt/cuda/lib/libnvrtc-builtins.so.* /opt/cuda/lib/libnvToolsExt.so.* \
    && find /opt/cuda/lib ! -type d ! -name 'libcublas.so*' ! -name 'libcublasLt.so*' ! -name 'libcudart.so*' ! -name 'libcufft.so*' ! -name 'libcupti.so*' ! -name 'libcurand.so*' ! -name 'libcusolver.so*' ! -name 'libcusparse.so*' ! -name 'libnvjpeg.so*' ! -name 'libnvrtc.so*' ! -name 'libnvrtc-builtins.so*' ! -name 'libnvToolsExt.so*' -delete

FROM tools AS cudnn
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/fetch.py,target=/tmp/fetch.py \
    online python /tmp/fetch.py /download \
        --pypi nvidia_cudnn_cu11-8.7.0.84-py3-none-manylinux1_x86_64.whl \
        --sha256 b3e062498fbbb1c1930435a6a454c1b41c903e1e65b7063bd2b4021e8285408e
RUN --mount=type=bind,source=scripts/keep-cudnn,target=/tmp/keep-cudnn \
    sh /tmp/keep-cudnn /download nvidia/cudnn /opt/cudnn 8

FROM tools AS python
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/conda_install.py,target=/tmp/conda_install.py \
    online python /tmp/conda_install.py /opt/python \
        _openmp_mutex=4.5=20_gnu \
        bzip2=1.0.8=hda65f42_10 \
        ca-certificates=2026.10.18=hbd8a1cb_0 \
        ld_impl_linux-64=2.46.1=default_hbd61a6d_103 \
        libexpat=2.8.5=hd2095e1_0 \
        libffi=3.7.0=h81df57d_1 \
        libgcc=16.2.0=ha9f2e26_7 \
        libgomp=16.2.0=he0feb66_7 \
        liblzma=5.8.3=hb03c661_1 \
        libnsl=2.0.1=hb9d3cd8_1 \
        libpython=3.12.15=ha57cdbe_2_cpython \
        libsqlite=3.54.1=h0737f62_100 \
        libuuid=2.42.4=hcfc3c73_0 \
        libxcrypt=4.4.38=h280c20c_0 \
        libzlib=1.3.2=h25fd6f3_3 \
        ncurses=6.6=hdb14827_1 \
        openssl=3.6.5=h781a0a9_0 \
        packaging=26.3=pyhc364b38_0 \
        pip=26.2.1=pyh8b19718_0 \
        python=3.12.15=h5f976f7_2_cpython \
        readline=8.3=hd6e31c0_1 \
        setuptools=79.0.1=pyhff2d567_0 \
        tk=8.6.13=noxft_h1df4ec4_4 \
        tzdata=2026c=h151e31d_0 \
        wheel=0.48.0=pyhd8ed1ab_0 \
        zstd=1.5.7=hb78ec9c_7

# The largest and most widely shared layers come first.
FROM base AS env
COPY --from=cuda /opt/cuda /opt/cuda
COPY --from=cudnn /opt/cudnn /opt/cudnn
COPY --from=python /opt/python /opt/python
RUN printf '%s\n' /opt/cuda/lib /opt/cudnn/lib >/etc/ld.so.conf.d/legacy-gpu.conf && ldconfig
ENV PATH=/opt/python/bin:$PATH \
    PIP_ROOT_USER_ACTION=ignore

FROM tools AS runfile
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/fetch.py,target=/tmp/fetch.py \
    online python /tmp/fetch.py /cuda.run --no-unpack \
        --url https://developer.download.nvidia.com/compute/cuda/11.8.0/local_installers/cuda_11.8.0_520.61.05_linux.run \
        --sha256 9223c4af3aebe4a7bbed9abd9b163b03a1b34b855fbc2b4a0d1b706ac09a5a16

FROM builder AS nvcc
RUN --mount=type=secret,id=ca online apt-install \
        ccache \
        g++-11 \
        libxml2 \
        time
RUN for name in cc gcc; do ln -s /usr/bin/gcc-11 "/usr/local/bin/$name"; done \
    && for name in c++ g++; do ln -s /usr/bin/g++-11 "/usr/local/bin/$name"; done
RUN --mount=type=bind,from=runfile,source=/cuda.run,target=/tmp/cuda.run \
    --mount=type=bind,source=scripts/install-runfile,target=/tmp/install-runfile \
    sh /tmp/install-runfile /tmp/cuda.run /usr/local/cuda
ENV PATH=/usr/local/cuda/bin:$PATH
# LIBRARY_PATH also keeps the folder of link stubs out of the run paths.
ENV CC=gcc-11 \
    CMAKE_LIBRARY_PATH=/usr/local/cuda/lib64/stubs \
    CUDA_HOME=/usr/local/cuda \
    CUDAHOSTCXX=g++-11 \
    CXX=g++-11 \
    LIBRARY_PATH=/usr/local/cuda/lib64/stubs

FROM tools AS libraries
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/conda_install.py,target=/tmp/conda_install.py \
    online python /tmp/conda_install.py --no-deps /opt/libraries \
        libmagma=2.7.2=h09159a4_2 \
        magma=2.7.2=h2cf16e7_3 \
        nccl=2.22.3.1=hee583db_0

FROM nvcc AS toolchain
RUN --mount=type=secret,id=ca online apt-install \
        libjpeg-dev \
        libopenblas-openmp-dev \
        libpng-dev \
        make
COPY --from=cudnn /opt/cudnn /opt/cudnn
COPY --from=python /opt/python /opt/python
ENV PATH=/opt/python/bin:$PATH
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    sh /tmp/online pip install --no-cache-dir --no-deps --only-binary :all: \
        cmake==3.31.10 \
        ninja==1.13.2 \
        numpy==2.5.5 \
        pyyaml==6.0.5 \
        typing-extensions==4.16.0
COPY --chmod=755 scripts/cached-compiler scripts/compile_wheel.py /usr/local/bin/
# Some CMake files put any ccache that they find in the launcher's place, and their jobs would miss the ledger.
RUN mkdir -p /usr/local/libexec && mv "$(command -v ccache)" /usr/local/libexec/
# Letting gcc use 1 GB before it collects garbage shortens the compile.
ENV CCACHE_COMPILERCHECK=content \
    CCACHE_DIR=/ccache \
    CCACHE_MAXSIZE=20G \
    CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime,pch_defines,time_macros \
    CUDAFLAGS=-Xcompiler=--param=ggc-min-heapsize=1000000 \
    CXXFLAGS=--param=ggc-min-heapsize=1000000
COPY --from=libraries /opt/libraries /opt/libraries
RUN echo /opt/libraries/lib >/etc/ld.so.conf.d/legacy-gpu-libraries.conf && ldconfig
ENV MAGMA_HOME=/opt/libraries \
    NCCL_ROOT_DIR=/opt/libraries
# Machine code only: a driver older than the toolkit cannot translate its PTX.
ENV TORCH_CUDA_ARCH_LIST=3.5
ENV CUDNN_INCLUDE_DIR=/opt/cudnn/include \
    CUDNN_LIBRARY=/opt/cudnn/lib \
    CUDNN_LIB_DIR=/opt/cudnn/lib

# One stage for all sources, so that every download and edit succeeds before anything compiles.
FROM tools AS source
COPY scripts/edit_source.py /scripts/
ENV EDIT_LOG=/source-edits.jsonl
RUN touch "$EDIT_LOG"
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/fetch.py,target=/tmp/fetch.py \
    online python /tmp/fetch.py /src/torch \
        --git https://github.com/pytorch/pytorch \
        --tag v2.6.0 \
        --commit 1eba9b3aa3c43f86f4a2c807ac8e12c4a7767340
# Skip the AVX-512 copy of every CPU kernel.
RUN python /scripts/edit_source.py /src/torch/cmake/Codegen.cmake --count 4 \
        --match='if(CXX_AVX512_FOUND)' \
        --replacement='if(FALSE)'
# CUTLASS's kernels for quantised weights need compute capability 8.0.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/native/cuda/MixedDtypesLinear.cu --count 4 \
        --match='defined(_MSC_VER)' \
        --replacement=1
# So do its grouped products for nested tensors, which have a fallback.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/native/nested/cuda/NestedTensorMatmul.cu --count 3 \
        --match='ifndef _WIN32' \
        --replacement='if 0'
# This file includes CUTLASS without using it.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/native/nested/cuda/NestedTensorTransformerFunctions.cu --count 1 \
        --match='ifndef _WIN32' \
        --replacement='if 0'
# Semi-structured sparsity needs compute capability 8.0.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/native/sparse/cuda/SparseSemiStructuredApplyDense.cu --count 3 \
        --match='defined(_MSC_VER)' \
        --replacement=1
# Semi-structured sparsity needs compute capability 8.0.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/native/sparse/cuda/SparseSemiStructuredLinear.cu --count 4 \
        --match='defined(_MSC_VER)' \
        --replacement=1
# Semi-structured sparsity needs compute capability 8.0.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/native/sparse/cuda/SparseSemiStructuredOps.cu --count 6 \
        --match='defined(_MSC_VER)' \
        --replacement=1
# Semi-structured sparsity needs compute capability 8.0.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/native/sparse/cuda/SparseSemiStructuredTile.cu --count 3 \
        --match='defined(_MSC_VER)' \
        --replacement=1
# Semi-structured sparsity needs compute capability 8.0.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/native/sparse/cuda/SparseSemiSturcturedApply.cu --count 3 \
        --match='defined(_MSC_VER)' \
        --replacement=1
# OpenBLAS returns a complex dot product in another way than PyTorch assumes, which then reads 0. CBLAS is unambiguous.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/native/BlasKernel.cpp --count 1 \
        --match='AT_BLAS_USE_CBLAS_DOT()' \
        --replacement=1
# cuBLASLt needs a newer card, so a product with a bias takes plain cuBLAS.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/native/cuda/Blas.cpp --count 1 \
        --match='= getDisableAddmmCudaLt()' \
        --replacement='= true'
# cuDNN's graph API is unproven on Kepler. TORCH_CUDNN_V8_API_DISABLED=0 still asks for it.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/native/ConvUtils.h --count 1 \
        --match='DISABLED") != true' \
        --replacement='DISABLED") == false'
# This test is meant for half precision, but below compute capability 5.0 it refuses every type.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/native/sparse/cuda/SparseMatMul.cu --count 1 \
        --match='prop->major >= 5 && ' \
        --replacement=''
# A Kepler GeForce does not tell NVML its processes, so a full card would raise an assertion, not OutOfMemoryError.
RUN python /scripts/edit_source.py /src/torch/c10/cuda/CUDACachingAllocator.cpp --count 1 \
        --match='TORCH_INTERNAL_ASSERT(NVML_SUCCESS == r)' \
        --replacement='if (r != NVML_SUCCESS) return ""'
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/fetch.py,target=/tmp/fetch.py \
    online python /tmp/fetch.py /src/torchvision \
        --git https://github.com/pytorch/vision \
        --tag v0.21.0 \
        --commit 7af698794eded568735f9519593603c1ec889eba
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/fetch.py,target=/tmp/fetch.py \
    online python /tmp/fetch.py /src/torchaudio \
        --git https://github.com/pytorch/audio \
        --tag v2.6.0 \
        --commit d8831425203385077a03c1d92cfbbe3bf2106008

FROM toolchain AS prepared-torch
COPY --from=source /src/torch /src/torch
WORKDIR /src/torch
ENV BLAS=OpenBLAS \
    BUILD_CAFFE2=0 \
    BUILD_FUNCTORCH=1 \
    BUILD_TEST=0 \
    PYTORCH_BUILD_NUMBER=1 \
    PYTORCH_BUILD_VERSION=2.6.0 \
    USE_CUDA=1 \
    USE_CUDNN=1 \
    USE_CUFILE=0 \
    USE_CUSPARSELT=0 \
    USE_DISTRIBUTED=1 \
    USE_EXPERIMENTAL_CUDNN_V8_API=0 \
    USE_FBGEMM=0 \
    USE_FLASH_ATTENTION=0 \
    USE_ITT=0 \
    USE_KINETO=0 \
    USE_MAGMA=1 \
    USE_MEM_EFF_ATTENTION=0 \
    USE_MKLDNN=0 \
    USE_MPI=0 \
    USE_NCCL=1 \
    USE_NNPACK=0 \
    USE_NUMA=0 \
    USE_PRECOMPILED_HEADERS=1 \
    USE_PYTORCH_QNNPACK=0 \
    USE_QNNPACK=0 \
    USE_SYSTEM_NCCL=1 \
    USE_XNNPACK=0 \
    USE_XPU=0

FROM toolchain AS prepared-torchvision
COPY --from=source /src/torchvision /src/torchvision
WORKDIR /src/torchvision
# setup.py imports PyTorch, which needs cuDNN.
ENV LD_LIBRARY_PATH=/opt/cudnn/lib:/usr/local/cuda/lib64
ENV BUILD_VERSION=0.21.0 \
    FORCE_CUDA=1 \
    PYTORCH_VERSION=2.6.0 \
    TORCHVISION_USE_FFMPEG=0 \
    TORCHVISION_USE_NVJPEG=0 \
    TORCHVISION_USE_VIDEO_CODEC=0 \
    TORCHVISION_USE_WEBP=0

FROM toolchain AS prepared-torchaudio
COPY --from=source /src/torchaudio /src/torchaudio
WORKDIR /src/torchaudio
# setup.py imports PyTorch, which needs cuDNN.
ENV LD_LIBRARY_PATH=/opt/cudnn/lib:/usr/local/cuda/lib64
ENV BUILD_CTC_DECODER=0 \
    BUILD_CUDA_CTC_DECODER=0 \
    BUILD_KALDI=0 \
    BUILD_SOX=0 \
    BUILD_VERSION=2.6.0 \
    PYTORCH_VERSION=2.6.0 \
    USE_CUDA=0 \
    USE_FFMPEG=0

# A package's preflight and its compile both start from its `prepared` stage, so they have one environment.
FROM prepared-torch AS preflight-torch
COPY --chmod=755 scripts/offline \
    frameworks/torch/scripts/preflight_torch.py \
    frameworks/torch/scripts/torch_outline.py \
    /usr/local/bin/
RUN --mount=type=secret,id=jobs \
    offline python /usr/local/bin/compile_wheel.py torch-2.6.0-cc35-ubuntu22.04 --job-memory-mib 3200 --script preflight_torch.py \
    && touch /passed

FROM prepared-torchvision AS preflight-torchvision
COPY --from=preflight-torch /src/torch/torch /opt/python/lib/python3.12/site-packages/torch
COPY --chmod=755 scripts/offline /usr/local/bin/
COPY --chmod=755 scripts/dry-compiler /usr/local/libexec/ccache
RUN --mount=type=secret,id=jobs \
    offline python /usr/local/bin/compile_wheel.py torchvision-0.21.0-cc35-ubuntu22.04 --job-memory-mib 3000 --extension \
    && touch /passed

FROM prepared-torchaudio AS preflight-torchaudio
COPY --from=preflight-torch /src/torch/torch /opt/python/lib/python3.12/site-packages/torch
COPY --chmod=755 scripts/offline /usr/local/bin/
COPY --chmod=755 scripts/dry-compiler /usr/local/libexec/ccache
RUN --mount=type=secret,id=jobs \
    offline python /usr/local/bin/compile_wheel.py torchaudio-2.6.0-cc35-ubuntu22.04 --job-memory-mib 3000 \
    && touch /passed

# Copying this makes a compile wait for every preflight. Its content never changes, so it reruns no compile.
FROM scratch AS preflight
COPY --from=preflight-torch /passed /preflight/torch
COPY --from=preflight-torchvision /passed /preflight/torchvision
COPY --from=preflight-torchaudio /passed /preflight/torchaudio

FROM prepared-torch AS compile-torch
COPY --from=preflight /preflight /preflight
# A new value runs the compile again and keeps the compiler cache, which `--no-cache` would empty.
ARG RECOMPILE=0
RUN --mount=type=cache,id=legacy-gpu-ccache,target=/ccache \
    --mount=type=secret,id=ccache-remote \
    --mount=type=secret,id=jobs \
    python /usr/local/bin/compile_wheel.py torch-2.6.0-cc35-ubuntu22.04 --job-memory-mib 3200

FROM prepared-torchvision AS compile-torchvision
RUN --mount=type=bind,from=compile-torch,source=/wheels,target=/tmp/wheels \
    pip install --no-cache-dir --no-index --no-deps /tmp/wheels/*.whl
# A new value runs the compile again and keeps the compiler cache, which `--no-cache` would empty.
ARG RECOMPILE=0
RUN --mount=type=cache,id=legacy-gpu-ccache,target=/ccache \
    --mount=type=secret,id=ccache-remote \
    --mount=type=secret,id=jobs \
    python /usr/local/bin/compile_wheel.py torchvision-0.21.0-cc35-ubuntu22.04 --job-memory-mib 3000 --extension

FROM prepared-torchaudio AS compile-torchaudio
RUN --mount=type=bind,from=compile-torch,source=/wheels,target=/tmp/wheels \
    pip install --no-cache-dir --no-index --no-deps /tmp/wheels/*.whl
# A new value runs the compile again and keeps the compiler cache, which `--no-cache` would empty.
ARG RECOMPILE=0
RUN --mount=type=cache,id=legacy-gpu-ccache,target=/ccache \
    --mount=type=secret,id=ccache-remote \
    --mount=type=secret,id=jobs \
    python /usr/local/bin/compile_wheel.py torchaudio-2.6.0-cc35-ubuntu22.04 --job-memory-mib 3000

# cuBLAS has no bfloat16 product for Kepler. The wheel gets a small library that takes those through float32.
FROM compile-torch AS wheel-with-kepler-blas
RUN --mount=type=bind,source=frameworks/torch/scripts/install-kepler-blas,target=/tmp/install-kepler-blas \
    --mount=type=bind,source=frameworks/torch/scripts/kepler_blas.cpp,target=/tmp/kepler_blas.cpp \
    python -m wheel unpack --dest /tmp/unpacked /wheels/*.whl && rm /wheels/*.whl \
    && sh /tmp/install-kepler-blas /tmp/kepler_blas.cpp /tmp/unpacked/*/torch \
    && python -m wheel pack --dest-dir /wheels /tmp/unpacked/* && rm -r /tmp/unpacked

FROM scratch AS wheels
COPY --from=wheel-with-kepler-blas /wheels /
COPY --from=compile-torchvision /wheels /
COPY --from=compile-torchaudio /wheels /

# What `legacy-gpu test --upstream` mounts into the image.
FROM env AS upstream-test-tools
ENV PIP_TARGET=/tools
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    sh /tmp/online pip install --no-cache-dir --only-binary :all: \
        expecttest==0.3.0 \
        hypothesis==6.178.0 \
        numpy==2.3.5 \
        psutil==7.2.2 \
        pytest==7.4.4 \
        pyyaml==6.0.5 \
        scipy==1.16.3

FROM scratch AS upstream-tests
COPY --from=source /src/torch/test /test
COPY --from=upstream-test-tools /tools /tools

FROM env AS packages
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    sh /tmp/online pip install --no-cache-dir --no-deps --only-binary :all: \
        cffi==2.1.1 \
        filelock==4.7.0 \
        fsspec==2026.9.0 \
        jinja2==3.1.6 \
        markupsafe==3.0.4 \
        mpmath==1.3.0 \
        networkx==3.7 \
        numpy==2.3.5 \
        pillow==13.0.0 \
        pycparser==3.12 \
        soundfile==0.14.0 \
        sympy==1.13.1 \
        typing-extensions==4.16.0
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    --mount=type=bind,source=scripts/apt-install,target=/tmp/apt-install \
    sh /tmp/online sh /tmp/apt-install \
        libgomp1 \
        libjpeg-turbo8 \
        libopenblas0-openmp \
        libpng16-16
RUN --mount=type=bind,from=wheels,target=/tmp/wheels \
    pip install --no-cache-dir --no-index --no-deps /tmp/wheels/*.whl
COPY --from=source /source-edits.jsonl /usr/share/legacy-gpu/
WORKDIR /opt/python/lib/python3.12/site-packages
# Packages such as ComfyUI's comfy-kitchen declare their operators with list[int], which PyTorch takes from 2.7.
RUN --mount=type=bind,source=scripts/edit_source.py,target=/tmp/edit_source.py \
    mkdir -p /usr/share/legacy-gpu && EDIT_LOG=/usr/share/legacy-gpu/source-edits.jsonl \
    python -B /tmp/edit_source.py torch/_library/infer_schema.py --count 1 \
        --match='typing.List[typ],' \
        --replacement='typing.List[typ], list[typ],'
# The same for what an operator returns.
RUN --mount=type=bind,source=scripts/edit_source.py,target=/tmp/edit_source.py \
    mkdir -p /usr/share/legacy-gpu && EDIT_LOG=/usr/share/legacy-gpu/source-edits.jsonl \
    python -B /tmp/edit_source.py torch/_library/infer_schema.py --count 1 \
        --match='typing.List[Tensor]:' \
        --replacement='list[Tensor]: "Tensor[]", typing.List[Tensor]:'
# Whatever turns cuDNN on goes through the function below.
RUN --mount=type=bind,source=scripts/edit_source.py,target=/tmp/edit_source.py \
    mkdir -p /usr/share/legacy-gpu && EDIT_LOG=/usr/share/legacy-gpu/source-edits.jsonl \
    python -B /tmp/edit_source.py torch/backends/cudnn/__init__.py --count 2 \
        --match=torch._C._set_cudnn_enabled \
        --replacement=_set_enabled
# LEGACY_GPU_DISABLE_CUDNN=1 turns cuDNN off, also for an application that turns it on.
RUN --mount=type=bind,source=scripts/edit_source.py,target=/tmp/edit_source.py \
    mkdir -p /usr/share/legacy-gpu && EDIT_LOG=/usr/share/legacy-gpu/source-edits.jsonl \
    python -B /tmp/edit_source.py torch/backends/cudnn/__init__.py --count 1 \
        --match='Optional[int] = None' \
        --replacement='Optional[int] = None; _set_enabled = lambda on: torch._C._set_cudnn_enabled(on and os.environ.get("LEGACY_GPU_DISABLE_CUDNN") != "1"); _set_enabled(True)'
# Other users than root cannot keep what Python compiles, and would wait for it at every start.
RUN python -m compileall -q -j 0 -x '/(tests?|testing|benchmarks)/' /opt/python/lib/python3.12/site-packages
COPY --from=libraries /opt/libraries /opt/libraries
RUN echo /opt/libraries/lib >/etc/ld.so.conf.d/legacy-gpu-libraries.conf && ldconfig

FROM packages AS runtime
# A later `pip install` must fail rather than replace what runs on this card.
RUN pip check && mkdir /etc/uv \
    && printf '%s\n' 'numpy<3' torch==2.6.0 torchaudio==2.6.0 torchvision==0.21.0 >/etc/uv/constraints.txt \
    && cp /etc/uv/constraints.txt /etc/pip-constraints.txt \
    # The published wheels have the same versions, and a new virtual environment would take them.
    && echo 'no-binary-package = ["torch", "torchvision", "torchaudio"]' >/etc/uv/uv.toml \
    && printf '%s\n' '[install]' 'constraint = /etc/pip-constraints.txt' \
        'no-binary = torch,torchvision,torchaudio' >/etc/pip.conf
ENV UV_CONSTRAINT=/etc/uv/constraints.txt
ENV DISABLE_ADDMM_CUDA_LT=1 \
    TORCH_CUDNN_V8_API_DISABLED=1 \
    TORCH_DISABLE_ADDR2LINE=1 \
    TORCHDYNAMO_DISABLE=1 \
    USE_HUB_KERNELS=NO
COPY --chmod=755 \
        runtime/entrypoint \
        runtime/selftest \
        /usr/local/bin/
# Any user id gets a home and a working folder that it can write to.
RUN install -d -m 1777 /home/user /workspace && install -d /opt/selftest \
    && ln -s /opt/python/bin/python /opt/selftest/python
# Debian's profile would take the image's PATH, and so its programs, from a login shell.
RUN sed -i 's/^\( *\)PATH=.*/\1:/' /etc/profile
COPY --chmod=644 \
        frameworks/torch/selftest/checks_torch.py \
        frameworks/torch/selftest/checks_torch_cards.py \
        selftest/cards.py \
        selftest/checks.py \
        selftest/libraries.py \
        selftest/selftest.py \
        selftest/summary.py \
        /opt/selftest/
WORKDIR /workspace
ENV HOME=/home/user \
    LANG=C.UTF-8 \
    LOGNAME=user \
    PATH=/home/user/.local/bin:$PATH:/usr/local/nvidia/bin
# CUDA 11.8 runs on any driver for CUDA 11.0 or later.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib:/usr/local/nvidia/lib64 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    NVIDIA_REQUIRE_CUDA="cuda>=11.0" \
    NVIDIA_VISIBLE_DEVICES=all
# The newest releases of applications that run on this framework. The input hash leaves out their values.
ARG LIMITS=""
RUN for limit in $LIMITS; do echo "$limit" >>/etc/uv/constraints.txt && echo "$limit" >>/etc/pip-constraints.txt; done
ARG INPUT_HASH=
ENV LEGACY_GPU_COMMAND=python \
    LEGACY_GPU_IMAGE=torch-2.6.0-cc35-ubuntu22.04 \
    LEGACY_GPU_INPUT_HASH=$INPUT_HASH \
    LEGACY_GPU_STACK="torch 2.6.0, torchvision 0.21.0, torchaudio 2.6.0, CUDA 11.8, cuDNN 8.7.0.84, Python 3.12, for compute capability 3.5"
LABEL legacy-gpu.audit.compiled-paths=/opt/python/lib/python3.12/site-packages/torch,/opt/python/lib/python3.12/site-packages/torchvision \
    legacy-gpu.audit.framework-paths=/opt/python/lib/python3.12/site-packages/torch,/opt/python/lib/python3.12/site-packages/torchvision \
    legacy-gpu.audit.optional-libraries=libX11.so.6 \
    legacy-gpu.cc=3.5 \
    legacy-gpu.cuda=11.8 \
    legacy-gpu.cudnn=8.7.0.84 \
    legacy-gpu.format=1 \
    legacy-gpu.framework=torch \
    legacy-gpu.needs-avx=false \
    legacy-gpu.os=ubuntu22.04 \
    legacy-gpu.python=3.12 \
    org.opencontainers.image.description="PyTorch, torchvision and torchaudio, compiled from source" \
    org.opencontainers.image.title=legacy/torch:2.6.0-cc35-ubuntu22.04 \
    org.opencontainers.image.vendor=legacy-gpu \
    org.opencontainers.image.version=2.6.0 \
    legacy-gpu.input-hash=$INPUT_HASH
ENTRYPOINT ["entrypoint"]

# The runtime's last steps come again after the toolchain, so that a change in them does not install it anew.
FROM packages AS devel
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    --mount=type=bind,source=scripts/apt-install,target=/tmp/apt-install \
    sh /tmp/online sh /tmp/apt-install \
        g++-11 \
        make \
        ninja-build
RUN for name in cc gcc; do ln -s /usr/bin/gcc-11 "/usr/local/bin/$name"; done \
    && for name in c++ g++; do ln -s /usr/bin/g++-11 "/usr/local/bin/$name"; done
COPY --from=nvcc /usr/local/cuda /usr/local/cuda
ENV PATH=$PATH:/usr/local/cuda/bin
# A later `pip install` must fail rather than replace what runs on this card.
RUN pip check && mkdir /etc/uv \
    && printf '%s\n' 'numpy<3' torch==2.6.0 torchaudio==2.6.0 torchvision==0.21.0 >/etc/uv/constraints.txt \
    && cp /etc/uv/constraints.txt /etc/pip-constraints.txt \
    # The published wheels have the same versions, and a new virtual environment would take them.
    && echo 'no-binary-package = ["torch", "torchvision", "torchaudio"]' >/etc/uv/uv.toml \
    && printf '%s\n' '[install]' 'constraint = /etc/pip-constraints.txt' \
        'no-binary = torch,torchvision,torchaudio' >/etc/pip.conf
ENV UV_CONSTRAINT=/etc/uv/constraints.txt
ENV DISABLE_ADDMM_CUDA_LT=1 \
    TORCH_CUDNN_V8_API_DISABLED=1 \
    TORCH_DISABLE_ADDR2LINE=1 \
    TORCHDYNAMO_DISABLE=1 \
    USE_HUB_KERNELS=NO
COPY --chmod=755 \
        runtime/entrypoint \
        runtime/selftest \
        /usr/local/bin/
# Any user id gets a home and a working folder that it can write to.
RUN install -d -m 1777 /home/user /workspace && install -d /opt/selftest \
    && ln -s /opt/python/bin/python /opt/selftest/python
# Debian's profile would take the image's PATH, and so its programs, from a login shell.
RUN sed -i 's/^\( *\)PATH=.*/\1:/' /etc/profile
COPY --chmod=644 \
        frameworks/torch/selftest/checks_torch.py \
        frameworks/torch/selftest/checks_torch_cards.py \
        selftest/cards.py \
        selftest/checks.py \
        selftest/libraries.py \
        selftest/selftest.py \
        selftest/summary.py \
        /opt/selftest/
WORKDIR /workspace
ENV HOME=/home/user \
    LANG=C.UTF-8 \
    LOGNAME=user \
    PATH=/home/user/.local/bin:$PATH:/usr/local/nvidia/bin
# CUDA 11.8 runs on any driver for CUDA 11.0 or later.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib:/usr/local/nvidia/lib64 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    NVIDIA_REQUIRE_CUDA="cuda>=11.0" \
    NVIDIA_VISIBLE_DEVICES=all
# The newest releases of applications that run on this framework. The input hash leaves out their values.
ARG LIMITS=""
RUN for limit in $LIMITS; do echo "$limit" >>/etc/uv/constraints.txt && echo "$limit" >>/etc/pip-constraints.txt; done
ARG INPUT_HASH=
ENV LEGACY_GPU_COMMAND=python \
    LEGACY_GPU_IMAGE=torch-2.6.0-cc35-ubuntu22.04 \
    LEGACY_GPU_INPUT_HASH=$INPUT_HASH \
    LEGACY_GPU_STACK="torch 2.6.0, torchvision 0.21.0, torchaudio 2.6.0, CUDA 11.8, cuDNN 8.7.0.84, Python 3.12, for compute capability 3.5"
LABEL legacy-gpu.audit.compiled-paths=/opt/python/lib/python3.12/site-packages/torch,/opt/python/lib/python3.12/site-packages/torchvision \
    legacy-gpu.audit.framework-paths=/opt/python/lib/python3.12/site-packages/torch,/opt/python/lib/python3.12/site-packages/torchvision \
    legacy-gpu.audit.optional-libraries=libX11.so.6 \
    legacy-gpu.cc=3.5 \
    legacy-gpu.cuda=11.8 \
    legacy-gpu.cudnn=8.7.0.84 \
    legacy-gpu.format=1 \
    legacy-gpu.framework=torch \
    legacy-gpu.needs-avx=false \
    legacy-gpu.os=ubuntu22.04 \
    legacy-gpu.python=3.12 \
    org.opencontainers.image.description="PyTorch, torchvision and torchaudio, compiled from source" \
    org.opencontainers.image.title=legacy/torch:2.6.0-cc35-ubuntu22.04 \
    org.opencontainers.image.vendor=legacy-gpu \
    org.opencontainers.image.version=2.6.0 \
    legacy-gpu.input-hash=$INPUT_HASH
ENTRYPOINT ["entrypoint"]
ENV CUDA_HOME=/usr/local/cuda \
    CUDNN_HOME=/opt/cudnn \
    CUDNN_INCLUDE_DIR=/opt/cudnn/include \
    CUDNN_LIBRARY=/opt/cudnn/lib \
    LEGACY_GPU_IMAGE=torch-2.6.0-cc35-ubuntu22.04-devel \
    LIBRARY_PATH=/usr/local/cuda/lib64/stubs \
    TORCH_CUDA_ARCH_LIST=3.5
LABEL legacy-gpu.audit.toolkit-paths=/usr/local/cuda \
    legacy-gpu.devel=true \
    org.opencontainers.image.title=legacy/torch:2.6.0-cc35-ubuntu22.04-devel

# The last stage is what `docker build` makes without a target.
FROM runtime

# Rendered from matrix.yml by `legacy-gpu render`, with the checksum 585a65ed2b78b343.
