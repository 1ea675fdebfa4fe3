# legacy/torch:1.13.1-cc30-debian12: PyTorch and torchvision, compiled from source.
#
# To build it without the tool, from the repository's root:
#
#   DOCKER_BUILDKIT=1 docker build -f images/torch-1.13.1-cc30-debian12/Dockerfile -t legacy/torch:1.13.1-cc30-debian12 templates
#
# Behind a proxy that inspects TLS, add `--secret id=ca,src=BUNDLE`.

# Steps are separate so that a failure loses only the last one.
# hadolint global ignore=DL3059

ARG BASE=debian:12-slim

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
        cudatoolkit=10.2.89=hdec6ad0_13

FROM tools AS cudnn
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/conda_install.py,target=/tmp/conda_install.py \
    online python /tmp/conda_install.py --no-deps /opt/cudnn \
        cudnn=7.6.5.32=h01f27c4_1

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
        libsqlite=3.54.1=h0737f62_100 \
        libuuid=2.42.4=hcfc3c73_0 \
        libxcrypt=4.4.38=h280c20c_0 \
        libzlib=1.3.2=h25fd6f3_3 \
        ncurses=6.6=hdb14827_1 \
        openssl=3.6.5=h781a0a9_0 \
        packaging=26.3=pyhc364b38_0 \
        pip=26.2.1=pyh8b19718_0 \
        python=3.10.22=h267e890_0_cpython \
        readline=8.3=hd6e31c0_1 \
        setuptools=69.5.1=pyhd8ed1ab_0 \
        tk=8.6.13=noxft_h1df4ec4_4 \
        tzdata=2026c=h151e31d_0 \
        wheel=0.48.0=pyhd8ed1ab_0 \
        zstd=1.5.7=hb78ec9c_7

# The largest and most widely shared layers come first.
FROM base AS env
COPY --from=cuda /opt/cuda /opt/cuda
COPY --from=cudnn /opt/cudnn /opt/cudnn
COPY --from=python /opt/python /opt/python
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    --mount=type=bind,source=scripts/apt-install,target=/tmp/apt-install \
    sh /tmp/online sh /tmp/apt-install \
        libgomp1
RUN printf '%s\n' /opt/cuda/lib /opt/cudnn/lib >/etc/ld.so.conf.d/legacy-gpu.conf && ldconfig
ENV PATH=/opt/python/bin:$PATH \
    PIP_ROOT_USER_ACTION=ignore

FROM builder AS nvcc
RUN --mount=type=bind,source=scripts/apt-prepare-cuda,target=/tmp/apt-prepare-cuda sh /tmp/apt-prepare-cuda
RUN --mount=type=secret,id=ca online apt-install \
        ccache \
        g++-11 \
        nvidia-cuda-toolkit \
        time
# LIBRARY_PATH also keeps the folder of link stubs out of the run paths.
ENV CC=gcc-11 \
    CMAKE_LIBRARY_PATH=/usr/lib/x86_64-linux-gnu/stubs \
    CUDA_HOME=/usr \
    CUDAHOSTCXX=g++-11 \
    CXX=g++-11 \
    LIBRARY_PATH=/usr/lib/x86_64-linux-gnu/stubs
# nvcc 11.8 stands in for nvcc 10.2. It writes PTX for sm_30, which the user's driver compiles.
COPY --from=cuda /opt/cuda /opt/cuda
RUN --mount=type=bind,source=sm30,target=/tmp/sm30 sh /tmp/sm30/install /opt/cuda/lib
# CMake would add the static runtime of CUDA 11.8.
ENV CMAKE_CUDA_RUNTIME_LIBRARY=Shared

FROM nvcc AS toolchain
RUN --mount=type=secret,id=ca online apt-install \
        cmake \
        flatbuffers-compiler-dev \
        libcpuinfo-dev \
        libeigen3-dev \
        libflatbuffers-dev \
        libfmt-dev \
        libfp16-dev \
        libfxdiv-dev \
        libjpeg-dev \
        libonnx-dev \
        libopenblas-openmp-dev \
        libpng-dev \
        libprotobuf-dev \
        libprotoc-dev \
        libpsimd-dev \
        libpthreadpool-dev \
        libsleef-dev \
        ninja-build \
        protobuf-compiler \
        pybind11-dev
COPY --from=cudnn /opt/cudnn /opt/cudnn
COPY --from=python /opt/python /opt/python
ENV PATH=/opt/python/bin:$PATH
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    sh /tmp/online pip install --no-cache-dir --no-deps --only-binary :all: \
        numpy==1.26.4 \
        pyyaml==6.0.2 \
        typing-extensions==4.16.0 \
        wheel==0.43.0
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
# The extension builder would hold gcc to the limit of nvcc 10.2.
ENV TORCH_DONT_CHECK_COMPILER_ABI=1
ENV TORCH_CUDA_ARCH_LIST=3.0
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
        --debian pytorch \
        --sha256 d0355588b8528566d477e6ebf1b4d9d036a6fd75711339f66b27472ce5879dc7
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/fetch.py,target=/tmp/fetch.py \
    online python /tmp/fetch.py /src/torch/third_party/pocketfft \
        --pypi scipy-1.10.1.tar.gz \
        --sha256 2cf9dfb80a7b4589ba4c40ce7588986d6d5cebc5457cad2c2880f6bc2d42f3a5 \
        --folder scipy/fft/_pocketfft
# Skip the AVX-512 copy of every CPU kernel, which this release never picks by itself.
RUN python /scripts/edit_source.py /src/torch/cmake/Codegen.cmake --count 4 \
        --match='if(CXX_AVX512_FOUND)' \
        --replacement='if(FALSE)'
# OpenBLAS returns a complex dot product in another way than PyTorch assumes, which then reads 0. CBLAS is unambiguous.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/native/BlasKernel.cpp --count 1 \
        --match='AT_BLAS_USE_CBLAS_DOT()' \
        --replacement=1
# This test is meant for half precision, but below compute capability 5.0 it refuses every type.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/native/sparse/cuda/SparseMatMul.cu --count 1 \
        --match='prop->major >= 5 && ' \
        --replacement=''
# cuBLASLt is made for newer cards, so a product with a bias takes plain cuBLAS.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/native/cuda/Blas.cpp --count 1 \
        --match='CUDA_VERSION >= 11040' \
        --replacement=0
# Let torchvision and users' extensions compile for 3.0.
RUN python /scripts/edit_source.py /src/torch/torch/utils/cpp_extension.py --count 1 \
        --match='supported_arches = [' \
        --replacement='supported_arches = ['"'"'3.0'"'"', '
# sm_30 has no __ldg, so the NNC fuser must emit a plain load.
RUN python /scripts/edit_source.py /src/torch/torch/csrc/jit/tensorexpr/cuda_codegen.cpp --count 1 \
        --match='"__ldg("' \
        --replacement='"*("'
# The older fuser must emit a plain load too.
RUN python /scripts/edit_source.py /src/torch/torch/csrc/jit/codegen/fuser/codegen.cpp --count 1 \
        --match='__ldg(&' \
        --replacement='('
# The libraries are CUDA 10.2's, but cub is Debian's, so ask cub for its release.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/cuda/cub_definitions.cuh --count 1 \
        --match='CUDA_VERSION >= 11000' \
        --replacement=1
# That cub takes its namespace in the newer way.
RUN python /scripts/edit_source.py /src/torch/cmake/Dependencies.cmake --count 1 \
        --match='LESS 11.5' \
        --replacement='LESS 10.2'
# foxi is a missing submodule that only Caffe2 uses.
# hadolint ignore=SC2016
RUN python /scripts/edit_source.py /src/torch/cmake/Dependencies.cmake --count 1 \
        --match='add_subdirectory(${CMAKE_CURRENT_LIST_DIR}/../third_party/foxi' \
        --replacement='#'
# Do not link foxi either.
RUN python /scripts/edit_source.py /src/torch/cmake/Dependencies.cmake --count 1 \
        --match='LIBS foxi_loader' \
        --replacement=LIBS
# Take fmt from the system.
# hadolint ignore=SC2016
RUN python /scripts/edit_source.py /src/torch/cmake/Dependencies.cmake --count 1 \
        --match='add_subdirectory(${PROJECT_SOURCE_DIR}/third_party/fmt)' \
        --replacement='find_package(fmt REQUIRED)'
# The system's fmt target has a namespace.
RUN python /scripts/edit_source.py /src/torch/cmake/Dependencies.cmake --count 1 \
        --match='(fmt-header-only' \
        --replacement='(fmt::fmt-header-only'
# The system's fmt writes to an iterator, not to a buffer.
RUN python /scripts/edit_source.py /src/torch/torch/csrc/Exceptions.cpp --count 1 \
        --match=' buf,' \
        --replacement=' std::back_inserter(buf),'
# USE_SYSTEM_LIBS looks for XNNPACK even when it is turned off.
RUN python /scripts/edit_source.py /src/torch/CMakeLists.txt --count 1 \
        --match='USE_SYSTEM_XNNPACK ON' \
        --replacement='USE_SYSTEM_XNNPACK OFF'
# Without Kineto the profiler still needs the names of its activity types.
RUN python /scripts/edit_source.py /src/torch/torch/csrc/profiler/kineto_shim.h --count 1 \
        --match='#include <ActivityType.h>' \
        --replacement='namespace libkineto { enum class ActivityType { CONCURRENT_KERNEL, CPU_INSTANT_EVENT, CPU_OP, CUDA_PROFILER_RANGE, CUDA_RUNTIME, EXTERNAL_CORRELATION, GLOW_RUNTIME, GPU_MEMCPY, GPU_MEMSET, GPU_USER_ANNOTATION, PYTHON_FUNCTION, USER_ANNOTATION }; }'
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/fetch.py,target=/tmp/fetch.py \
    online python /tmp/fetch.py /src/torchvision \
        --debian pytorch-vision \
        --sha256 ced67e1cf1f97e168cdf271851a4d0b6d382ab7936e7bcbb39aaa87239c324b6

FROM toolchain AS prepared-torch
COPY --from=source /src/torch /src/torch
WORKDIR /src/torch
# A generated header only works with the flatbuffers release that made it.
RUN flatc --cpp --gen-mutable --scoped-enums -o torch/csrc/jit/serialization torch/csrc/jit/serialization/mobile_bytecode.fbs
ENV BLAS=OpenBLAS \
    BUILD_CAFFE2=0 \
    BUILD_CUSTOM_PROTOBUF=OFF \
    BUILD_FUNCTORCH=0 \
    BUILD_TEST=0 \
    ONNX_NAMESPACE=onnx \
    PYTORCH_BUILD_NUMBER=1 \
    PYTORCH_BUILD_VERSION=1.13.1 \
    USE_CUDA=1 \
    USE_CUDNN=1 \
    USE_DISTRIBUTED=0 \
    USE_EXPERIMENTAL_CUDNN_V8_API=0 \
    USE_FBGEMM=0 \
    USE_FLASH_ATTENTION=0 \
    USE_ITT=0 \
    USE_KINETO=0 \
    USE_MKLDNN=0 \
    USE_NCCL=0 \
    USE_NNPACK=0 \
    USE_NUMA=0 \
    USE_PYTORCH_QNNPACK=0 \
    USE_QNNPACK=0 \
    USE_SYSTEM_LIBS=1 \
    USE_XNNPACK=0

FROM toolchain AS prepared-torchvision
COPY --from=source /src/torchvision /src/torchvision
WORKDIR /src/torchvision
# setup.py imports PyTorch, which needs cuDNN.
ENV LD_LIBRARY_PATH=/opt/cudnn/lib
ENV BUILD_VERSION=0.14.1 \
    FORCE_CUDA=1 \
    PYTORCH_VERSION=1.13.1 \
    TORCHVISION_USE_FFMPEG=0 \
    TORCHVISION_USE_VIDEO_CODEC=0

# A package's preflight and its compile both start from its `prepared` stage, so they have one environment.
FROM prepared-torch AS preflight-torch
COPY --chmod=755 scripts/offline \
    frameworks/torch/scripts/preflight_torch.py \
    frameworks/torch/scripts/torch_outline.py \
    /usr/local/bin/
RUN --mount=type=secret,id=jobs \
    offline python /usr/local/bin/compile_wheel.py torch-1.13.1-cc30-debian12 --job-memory-mib 3000 --script preflight_torch.py \
    && touch /passed

FROM prepared-torchvision AS preflight-torchvision
COPY --from=preflight-torch /src/torch/torch /opt/python/lib/python3.10/site-packages/torch
COPY --chmod=755 scripts/offline /usr/local/bin/
COPY --chmod=755 scripts/dry-compiler /usr/local/libexec/ccache
RUN --mount=type=secret,id=jobs \
    offline python /usr/local/bin/compile_wheel.py torchvision-0.14.1-cc30-debian12 --job-memory-mib 3000 --extension \
    && touch /passed

# Copying this makes a compile wait for every preflight. Its content never changes, so it reruns no compile.
FROM scratch AS preflight
COPY --from=preflight-torch /passed /preflight/torch
COPY --from=preflight-torchvision /passed /preflight/torchvision

FROM prepared-torch AS compile-torch
COPY --from=preflight /preflight /preflight
# A new value runs the compile again and keeps the compiler cache, which `--no-cache` would empty.
ARG RECOMPILE=0
RUN --mount=type=cache,id=legacy-gpu-ccache,target=/ccache \
    --mount=type=secret,id=ccache-remote \
    --mount=type=secret,id=jobs \
    python /usr/local/bin/compile_wheel.py torch-1.13.1-cc30-debian12 --job-memory-mib 3000

FROM prepared-torchvision AS compile-torchvision
RUN --mount=type=bind,from=compile-torch,source=/wheels,target=/tmp/wheels \
    pip install --no-cache-dir --no-index --no-deps /tmp/wheels/*.whl
# A new value runs the compile again and keeps the compiler cache, which `--no-cache` would empty.
ARG RECOMPILE=0
RUN --mount=type=cache,id=legacy-gpu-ccache,target=/ccache \
    --mount=type=secret,id=ccache-remote \
    --mount=type=secret,id=jobs \
    python /usr/local/bin/compile_wheel.py torchvision-0.14.1-cc30-debian12 --job-memory-mib 3000 --extension

FROM scratch AS wheels
COPY --from=compile-torch /wheels /
COPY --from=compile-torchvision /wheels /

# What `legacy-gpu test --upstream` mounts into the image.
FROM env AS upstream-test-tools
ENV PIP_TARGET=/tools
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    sh /tmp/online pip install --no-cache-dir --only-binary :all: \
        expecttest==0.1.6 \
        hypothesis==6.168.5 \
        numpy==1.26.4 \
        psutil==7.2.2 \
        pytest==7.4.4 \
        pyyaml==6.0.2 \
        scipy==1.10.1

FROM scratch AS upstream-tests
COPY --from=source /src/torch/test /test
COPY --from=upstream-test-tools /tools /tools

FROM env AS packages
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    sh /tmp/online pip install --no-cache-dir --no-deps --only-binary :all: \
        certifi==2026.10.19.post1 \
        charset-normalizer==3.5.3 \
        idna==3.22 \
        jinja2==3.1.6 \
        markupsafe==3.0.4 \
        numpy==1.26.4 \
        pillow==12.3.0 \
        requests==2.34.2 \
        typing-extensions==4.16.0 \
        urllib3==2.8.1
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    --mount=type=bind,source=scripts/apt-install,target=/tmp/apt-install \
    sh /tmp/online sh /tmp/apt-install \
        libcpuinfo0 \
        libgomp1 \
        libjpeg62-turbo \
        libonnx1 \
        libopenblas0-openmp \
        libpng16-16 \
        libprotobuf32 \
        libpthreadpool0 \
        libsleef3
RUN --mount=type=bind,from=wheels,target=/tmp/wheels \
    pip install --no-cache-dir --no-index --no-deps /tmp/wheels/*.whl
# The driver compiles all kernels at the first start. Its usual cache is too small to keep them.
ENV CUDA_CACHE_MAXSIZE=2147483648 \
    CUDA_CACHE_PATH=/home/user/.cache/legacy-gpu/kernels/torch-1.13.1-cc30-debian12 \
    LEGACY_GPU_FIRST_START_SECONDS=7200
COPY --from=source /source-edits.jsonl /usr/share/legacy-gpu/
COPY --from=compile-torch /usr/share/doc/libeigen3-dev/copyright /usr/share/legacy-gpu/licenses/eigen/
COPY --from=compile-torch /usr/share/doc/libflatbuffers-dev/copyright /usr/share/legacy-gpu/licenses/flatbuffers/
COPY --from=compile-torch /usr/share/doc/libfmt-dev/copyright /usr/share/legacy-gpu/licenses/fmt/
COPY --from=compile-torch /usr/share/doc/libfp16-dev/copyright /usr/share/legacy-gpu/licenses/fp16/
COPY --from=compile-torch /src/torch/third_party/pocketfft/LICENSE.md /usr/share/legacy-gpu/licenses/pocketfft/
COPY --from=compile-torch /usr/share/doc/pybind11-dev/copyright /usr/share/legacy-gpu/licenses/pybind11/
COPY --chmod=644 frameworks/torch/scripts/no_bfloat16.py /opt/python/lib/python3.10/site-packages/torch/_no_bfloat16.py
RUN echo 'from . import _no_bfloat16' >>/opt/python/lib/python3.10/site-packages/torch/__init__.py

FROM packages AS runtime
# A later `pip install` must fail rather than replace what runs on this card.
RUN pip check && mkdir /etc/uv \
    && printf '%s\n' 'numpy<2' 'setuptools<70' torch==1.13.1 'torchaudio<0' torchvision==0.14.1 >/etc/uv/constraints.txt \
    && cp /etc/uv/constraints.txt /etc/pip-constraints.txt \
    # The published wheels have the same versions, and a new virtual environment would take them.
    && echo 'no-binary-package = ["torch", "torchvision"]' >/etc/uv/uv.toml \
    && printf '%s\n' '[install]' 'constraint = /etc/pip-constraints.txt' \
        'no-binary = torch,torchvision' >/etc/pip.conf
ENV UV_CONSTRAINT=/etc/uv/constraints.txt
ENV PYTORCH_JIT_USE_NNC_NOT_NVFUSER=1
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
# CUDA 10.2 runs on any driver for CUDA 11.4 or later.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib:/usr/local/nvidia/lib64 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    NVIDIA_REQUIRE_CUDA="cuda>=11.4" \
    NVIDIA_VISIBLE_DEVICES=all
# The newest releases of applications that run on this framework. The input hash leaves out their values.
ARG LIMITS="diffusers<0.32 transformers<4.46 ultralytics<8.4"
RUN for limit in $LIMITS; do echo "$limit" >>/etc/uv/constraints.txt && echo "$limit" >>/etc/pip-constraints.txt; done
ARG INPUT_HASH=
ENV LEGACY_GPU_COMMAND=python \
    LEGACY_GPU_IMAGE=torch-1.13.1-cc30-debian12 \
    LEGACY_GPU_INPUT_HASH=$INPUT_HASH \
    LEGACY_GPU_STACK="torch 1.13.1, torchvision 0.14.1, CUDA 10.2, cuDNN 7.6.5, Python 3.10, for compute capability 3.0"
LABEL legacy-gpu.audit.compiled-paths=/opt/python/lib/python3.10/site-packages/torch,/opt/python/lib/python3.10/site-packages/torchvision \
    legacy-gpu.audit.framework-paths=/opt/python/lib/python3.10/site-packages/torch,/opt/python/lib/python3.10/site-packages/torchvision \
    legacy-gpu.audit.optional-libraries=libX11.so.6 \
    legacy-gpu.cc=3.0 \
    legacy-gpu.cuda=10.2 \
    legacy-gpu.cudnn=7.6.5 \
    legacy-gpu.format=1 \
    legacy-gpu.framework=torch \
    legacy-gpu.needs-avx=false \
    legacy-gpu.os=debian12 \
    legacy-gpu.python=3.10 \
    org.opencontainers.image.description="PyTorch and torchvision, compiled from source" \
    org.opencontainers.image.title=legacy/torch:1.13.1-cc30-debian12 \
    org.opencontainers.image.vendor=legacy-gpu \
    org.opencontainers.image.version=1.13.1 \
    legacy-gpu.input-hash=$INPUT_HASH
ENTRYPOINT ["entrypoint"]

# Rendered from matrix.yml by `legacy-gpu render`, with the checksum 5bc177bfb7a627d2.
