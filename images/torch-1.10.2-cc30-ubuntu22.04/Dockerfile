# legacy/torch:1.10.2-cc30: PyTorch, torchvision and torchaudio, compiled from source.
#
# To build it without the tool, from the repository's root:
#
#   DOCKER_BUILDKIT=1 docker build -f images/torch-1.10.2-cc30-ubuntu22.04/Dockerfile -t legacy/torch:1.10.2-cc30 templates
#
# `--target devel` adds nvcc and gcc.
# Behind a proxy that inspects TLS, add `--secret id=ca,src=BUNDLE`.

# Steps are separate so that a failure loses only the last one.
# hadolint global ignore=DL3059

ARG BASE=ubuntu:22.04
ARG TOOLCHAIN_BASE=ubuntu:18.04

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
        libffi=3.7.0=h81df57d_1 \
        libgcc=16.2.0=ha9f2e26_7 \
        libgomp=16.2.0=he0feb66_7 \
        liblzma-devel=5.8.3=hb03c661_1 \
        liblzma=5.8.3=hb03c661_1 \
        libnsl=2.0.1=hb9d3cd8_1 \
        libsqlite=3.54.1=h0737f62_100 \
        libuuid=2.42.4=hcfc3c73_0 \
        libxcrypt=4.4.38=h280c20c_0 \
        libzlib=1.3.2=h25fd6f3_3 \
        ncurses=6.6=hdb14827_1 \
        openssl=3.6.5=h781a0a9_0 \
        pip=24.3.1=pyh8b19718_0 \
        python=3.8.20=h4a871b0_2_cpython \
        python_abi=3.8=8_cp38 \
        readline=8.3=hd6e31c0_1 \
        setuptools=59.5.0=py38h578d9bd_0 \
        tk=8.6.13=noxft_h1df4ec4_4 \
        wheel=0.45.1=pyhd8ed1ab_0 \
        xz-gpl-tools=5.8.3=ha02ee65_1 \
        xz-tools=5.8.3=hb03c661_1 \
        xz=5.8.3=ha02ee65_1 \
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

FROM tools AS runfile
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/fetch.py,target=/tmp/fetch.py \
    online python /tmp/fetch.py /cuda.run --no-unpack \
        --url https://developer.download.nvidia.com/compute/cuda/10.2/Prod/local_installers/cuda_10.2.89_440.33.01_linux.run \
        --sha256 560d07fdcf4a46717f2242948cd4f92c5f9b6fc7eae10dd996614da913d5ca11

# This OS's own ccache is too old for nvcc and for remote storage.
FROM tools AS ccache
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/conda_install.py,target=/tmp/conda_install.py \
    online python /tmp/conda_install.py /opt/ccache \
        _openmp_mutex=4.5=20_gnu \
        ccache=4.14=h420ae53_0 \
        libgcc=16.2.0=ha9f2e26_7 \
        libgomp=16.2.0=he0feb66_7 \
        libhiredis=1.3.0=h5888daf_1 \
        libstdcxx=16.2.0=h934c35e_7 \
        libzlib=1.3.2=h25fd6f3_3 \
        xxhash=0.8.3=hec8ed23_1 \
        zstd=1.5.7=hb78ec9c_7

# NVIDIA supported CUDA 10.2 on this OS. What is compiled here also runs on later ones.
FROM ${TOOLCHAIN_BASE} AS nvcc
COPY --chmod=755 scripts/online scripts/apt-install /usr/local/bin/
RUN --mount=type=secret,id=ca online apt-install \
        ca-certificates
RUN --mount=type=secret,id=ca online apt-install \
        g++-7 \
        libxml2 \
        time
RUN for name in cc gcc; do ln -s /usr/bin/gcc-7 "/usr/local/bin/$name"; done \
    && for name in c++ g++; do ln -s /usr/bin/g++-7 "/usr/local/bin/$name"; done
RUN --mount=type=bind,from=runfile,source=/cuda.run,target=/tmp/cuda.run \
    --mount=type=bind,source=scripts/install-runfile,target=/tmp/install-runfile \
    sh /tmp/install-runfile /tmp/cuda.run /usr/local/cuda
COPY --from=ccache /opt/ccache /opt/ccache
RUN ln -s /opt/ccache/bin/ccache /usr/local/bin/
ENV PATH=/usr/local/cuda/bin:$PATH
# LIBRARY_PATH also keeps the folder of link stubs out of the run paths.
ENV CC=gcc-7 \
    CMAKE_LIBRARY_PATH=/usr/local/cuda/lib64/stubs \
    CUDA_HOME=/usr/local/cuda \
    CUDAHOSTCXX=g++-7 \
    CXX=g++-7 \
    LIBRARY_PATH=/usr/local/cuda/lib64/stubs

FROM nvcc AS toolchain
RUN --mount=type=secret,id=ca online apt-install \
        libjpeg-dev \
        libopenblas-dev \
        libpng-dev \
        make
COPY --from=cudnn /opt/cudnn /opt/cudnn
COPY --from=python /opt/python /opt/python
ENV PATH=/opt/python/bin:$PATH
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    sh /tmp/online pip install --no-cache-dir --no-deps --only-binary :all: \
        cmake==3.18.4.post1 \
        future==1.0.0 \
        ninja==1.10.2.4 \
        numpy==1.23.5 \
        pyyaml==5.4.1 \
        six==1.17.0 \
        typing-extensions==4.13.2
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
# Machine code only: a driver older than the toolkit cannot translate its PTX.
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
        --git https://github.com/pytorch/pytorch \
        --tag v1.10.2 \
        --commit 71f889c7d265b9636b93ede9d651c0a9c4bee191
# OpenBLAS returns a complex dot product in another way than PyTorch assumes, which then reads 0. CBLAS is unambiguous.
RUN python /scripts/edit_source.py /src/torch/aten/src/ATen/native/BlasKernel.cpp --count 1 \
        --match='AT_BLAS_USE_CBLAS_DOT()' \
        --replacement=1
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
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/fetch.py,target=/tmp/fetch.py \
    online python /tmp/fetch.py /src/torchvision \
        --git https://github.com/pytorch/vision \
        --tag v0.11.3 \
        --commit 05eae32f9663bbecad10a8d367ccbec50130e2f5
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/fetch.py,target=/tmp/fetch.py \
    online python /tmp/fetch.py /src/torchaudio \
        --git https://github.com/pytorch/audio \
        --tag v0.10.2 \
        --commit 6f539cf3edc4224b51798e962ca28519e5479ffb
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/fetch.py,target=/tmp/fetch.py \
    online python /tmp/fetch.py /src/magma \
        --url https://icl.utk.edu/projectsfiles/magma/downloads/magma-2.5.4.tar.gz \
        --sha256 7734fb417ae0c367b418dea15096aef2e278a423e527c615aab47f0683683b67
# Give each object its own machine code, so that PyTorch needs no device link.
RUN python /scripts/edit_source.py /src/magma/CMakeLists.txt --count 1 \
        --match='CUDA_SEPARABLE_COMPILATION ON' \
        --replacement='CUDA_SEPARABLE_COMPILATION OFF'

# No published build of MAGMA for this CUDA has code for the card.
FROM toolchain AS prepared-magma
COPY --from=source /src/magma /src/magma
COPY --chmod=755 frameworks/torch/scripts/compile-magma /usr/local/bin/
WORKDIR /src/magma
ENV GPU_TARGET=sm_30

FROM toolchain AS prepared-torch
COPY --from=source /src/torch /src/torch
WORKDIR /src/torch
ENV BLAS=OpenBLAS \
    BUILD_CAFFE2=0 \
    BUILD_CAFFE2_OPS=0 \
    BUILD_FUNCTORCH=0 \
    BUILD_TEST=0 \
    MAGMA_HOME=/opt/magma \
    PYTORCH_BUILD_NUMBER=1 \
    PYTORCH_BUILD_VERSION=1.10.2 \
    USE_BREAKPAD=0 \
    USE_CUDA=1 \
    USE_CUDNN=1 \
    USE_DISTRIBUTED=1 \
    USE_EXPERIMENTAL_CUDNN_V8_API=0 \
    USE_FBGEMM=0 \
    USE_FLASH_ATTENTION=0 \
    USE_ITT=0 \
    USE_KINETO=0 \
    USE_MAGMA=1 \
    USE_MKLDNN=0 \
    USE_NCCL=0 \
    USE_NNPACK=0 \
    USE_NUMA=0 \
    USE_PYTORCH_QNNPACK=1 \
    USE_QNNPACK=0 \
    USE_XNNPACK=0

FROM toolchain AS prepared-torchvision
COPY --from=source /src/torchvision /src/torchvision
WORKDIR /src/torchvision
# setup.py imports PyTorch, which needs cuDNN.
ENV LD_LIBRARY_PATH=/opt/cudnn/lib:/usr/local/cuda/lib64
ENV BUILD_VERSION=0.11.3 \
    FORCE_CUDA=1 \
    PYTORCH_VERSION=1.10.2 \
    TORCHVISION_USE_FFMPEG=0 \
    TORCHVISION_USE_VIDEO_CODEC=0

FROM toolchain AS prepared-torchaudio
COPY --from=source /src/torchaudio /src/torchaudio
WORKDIR /src/torchaudio
# setup.py imports PyTorch, which needs cuDNN.
ENV LD_LIBRARY_PATH=/opt/cudnn/lib:/usr/local/cuda/lib64
ENV BUILD_CTC_DECODER=0 \
    BUILD_CUDA_CTC_DECODER=0 \
    BUILD_KALDI=0 \
    BUILD_SOX=0 \
    BUILD_VERSION=0.10.2 \
    PYTORCH_VERSION=1.10.2 \
    USE_CUDA=0 \
    USE_FFMPEG=0

# A package's preflight and its compile both start from its `prepared` stage, so they have one environment.
FROM prepared-magma AS preflight-magma
COPY --chmod=755 scripts/offline /usr/local/bin/
COPY --chmod=755 scripts/dry-compiler /usr/local/libexec/ccache
ENV SAMPLES=/tmp
RUN --mount=type=secret,id=jobs \
    offline python /usr/local/bin/compile_wheel.py magma-for-torch-1.10.2-cc30-ubuntu22.04 --job-memory-mib 3000 --find-cuda --script compile-magma \
    && touch /passed
RUN test -d "$SAMPLES/c++" && test -d "$SAMPLES/cuda"

FROM prepared-torch AS preflight-torch
COPY --from=preflight-magma /opt/magma /opt/magma
COPY --chmod=755 scripts/offline \
    frameworks/torch/scripts/preflight_torch.py \
    frameworks/torch/scripts/torch_outline.py \
    /usr/local/bin/
RUN --mount=type=secret,id=jobs \
    offline python /usr/local/bin/compile_wheel.py torch-1.10.2-cc30-ubuntu22.04 --job-memory-mib 3000 --find-cuda --script preflight_torch.py \
    && touch /passed

FROM prepared-torchvision AS preflight-torchvision
COPY --from=preflight-torch /src/torch/torch /opt/python/lib/python3.8/site-packages/torch
COPY --chmod=755 scripts/offline /usr/local/bin/
COPY --chmod=755 scripts/dry-compiler /usr/local/libexec/ccache
RUN --mount=type=secret,id=jobs \
    offline python /usr/local/bin/compile_wheel.py torchvision-0.11.3-cc30-ubuntu22.04 --job-memory-mib 3000 --extension \
    && touch /passed

FROM prepared-torchaudio AS preflight-torchaudio
COPY --from=preflight-torch /src/torch/torch /opt/python/lib/python3.8/site-packages/torch
COPY --chmod=755 scripts/offline /usr/local/bin/
COPY --chmod=755 scripts/dry-compiler /usr/local/libexec/ccache
RUN --mount=type=secret,id=jobs \
    offline python /usr/local/bin/compile_wheel.py torchaudio-0.10.2-cc30-ubuntu22.04 --job-memory-mib 3000 \
    && touch /passed

# Copying this makes a compile wait for every preflight. Its content never changes, so it reruns no compile.
FROM scratch AS preflight
COPY --from=preflight-torch /passed /preflight/torch
COPY --from=preflight-torchvision /passed /preflight/torchvision
COPY --from=preflight-torchaudio /passed /preflight/torchaudio

FROM prepared-magma AS compile-magma
COPY --from=preflight /preflight /preflight
# A new value runs the compile again and keeps the compiler cache, which `--no-cache` would empty.
ARG RECOMPILE=0
RUN --mount=type=cache,id=legacy-gpu-ccache,target=/ccache \
    --mount=type=secret,id=ccache-remote \
    --mount=type=secret,id=jobs \
    python /usr/local/bin/compile_wheel.py magma-for-torch-1.10.2-cc30-ubuntu22.04 --job-memory-mib 3000 --find-cuda --script compile-magma

FROM prepared-torch AS compile-torch
COPY --from=compile-magma /opt/magma /opt/magma
# A new value runs the compile again and keeps the compiler cache, which `--no-cache` would empty.
ARG RECOMPILE=0
RUN --mount=type=cache,id=legacy-gpu-ccache,target=/ccache \
    --mount=type=secret,id=ccache-remote \
    --mount=type=secret,id=jobs \
    python /usr/local/bin/compile_wheel.py torch-1.10.2-cc30-ubuntu22.04 --job-memory-mib 3000 --find-cuda

FROM prepared-torchvision AS compile-torchvision
RUN --mount=type=bind,from=compile-torch,source=/wheels,target=/tmp/wheels \
    pip install --no-cache-dir --no-index --no-deps /tmp/wheels/*.whl
# A new value runs the compile again and keeps the compiler cache, which `--no-cache` would empty.
ARG RECOMPILE=0
RUN --mount=type=cache,id=legacy-gpu-ccache,target=/ccache \
    --mount=type=secret,id=ccache-remote \
    --mount=type=secret,id=jobs \
    python /usr/local/bin/compile_wheel.py torchvision-0.11.3-cc30-ubuntu22.04 --job-memory-mib 3000 --extension

FROM prepared-torchaudio AS compile-torchaudio
RUN --mount=type=bind,from=compile-torch,source=/wheels,target=/tmp/wheels \
    pip install --no-cache-dir --no-index --no-deps /tmp/wheels/*.whl
# A new value runs the compile again and keeps the compiler cache, which `--no-cache` would empty.
ARG RECOMPILE=0
RUN --mount=type=cache,id=legacy-gpu-ccache,target=/ccache \
    --mount=type=secret,id=ccache-remote \
    --mount=type=secret,id=jobs \
    python /usr/local/bin/compile_wheel.py torchaudio-0.10.2-cc30-ubuntu22.04 --job-memory-mib 3000

FROM scratch AS wheels
COPY --from=compile-torch /wheels /
COPY --from=compile-torchvision /wheels /
COPY --from=compile-torchaudio /wheels /

FROM env AS packages
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    sh /tmp/online pip install --no-cache-dir --no-deps --only-binary :all: \
        cffi==1.17.1 \
        jinja2==3.1.6 \
        markupsafe==2.1.5 \
        numpy==1.23.5 \
        pillow==9.5.0 \
        pycparser==2.23 \
        soundfile==0.13.1 \
        typing-extensions==4.13.2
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
COPY --from=source /src/magma/COPYRIGHT /usr/share/legacy-gpu/licenses/magma/
COPY --chmod=644 frameworks/torch/scripts/no_bfloat16.py /opt/python/lib/python3.8/site-packages/torch/_no_bfloat16.py
RUN echo 'from . import _no_bfloat16' >>/opt/python/lib/python3.8/site-packages/torch/__init__.py

FROM packages AS runtime
# A later `pip install` must fail rather than replace what runs on this card.
RUN pip check && mkdir /etc/uv \
    && printf '%s\n' 'numpy<1.24' 'pillow<10' 'setuptools<=59.5.0' torch==1.10.2 torchaudio==0.10.2 torchvision==0.11.3 >/etc/uv/constraints.txt \
    # This pip would hold the tools that build a source package to the limit on setuptools.
    && sed '/^setuptools[<=]/d' /etc/uv/constraints.txt >/etc/pip-constraints.txt \
    # The published wheels have the same versions, and a new virtual environment would take them.
    && echo 'no-binary-package = ["torch", "torchvision", "torchaudio"]' >/etc/uv/uv.toml \
    && printf '%s\n' '[install]' 'constraint = /etc/pip-constraints.txt' \
        'no-binary = torch,torchvision,torchaudio' >/etc/pip.conf
ENV UV_CONSTRAINT=/etc/uv/constraints.txt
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
# CUDA 10.2 runs on any driver for CUDA 10.2 or later.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib:/usr/local/nvidia/lib64 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    NVIDIA_REQUIRE_CUDA="cuda>=10.2" \
    NVIDIA_VISIBLE_DEVICES=all
# The newest releases of applications that run on this framework. The input hash leaves out their values.
ARG LIMITS="diffusers<=0.24.0 huggingface-hub<=0.19.4 sentence-transformers<=2.2.2 timm<=0.9.12 transformers<=4.36.1 ultralytics<8.4"
RUN for limit in $LIMITS; do echo "$limit" >>/etc/uv/constraints.txt && echo "$limit" >>/etc/pip-constraints.txt; done
ARG INPUT_HASH=
ENV LEGACY_GPU_COMMAND=python \
    LEGACY_GPU_IMAGE=torch-1.10.2-cc30-ubuntu22.04 \
    LEGACY_GPU_INPUT_HASH=$INPUT_HASH \
    LEGACY_GPU_STACK="torch 1.10.2, torchvision 0.11.3, torchaudio 0.10.2, CUDA 10.2, cuDNN 7.6.5, Python 3.8, for compute capability 3.0"
LABEL legacy-gpu.audit.compiled-paths=/opt/python/lib/python3.8/site-packages/torch,/opt/python/lib/python3.8/site-packages/torchvision \
    legacy-gpu.audit.framework-paths=/opt/python/lib/python3.8/site-packages/torch,/opt/python/lib/python3.8/site-packages/torchvision \
    legacy-gpu.audit.optional-libraries=libX11.so.6 \
    legacy-gpu.cc=3.0 \
    legacy-gpu.cuda=10.2 \
    legacy-gpu.cudnn=7.6.5 \
    legacy-gpu.format=1 \
    legacy-gpu.framework=torch \
    legacy-gpu.needs-avx=false \
    legacy-gpu.os=ubuntu22.04 \
    legacy-gpu.python=3.8 \
    org.opencontainers.image.description="PyTorch, torchvision and torchaudio, compiled from source" \
    org.opencontainers.image.title=legacy/torch:1.10.2-cc30 \
    org.opencontainers.image.vendor=legacy-gpu \
    org.opencontainers.image.version=1.10.2 \
    legacy-gpu.input-hash=$INPUT_HASH
ENTRYPOINT ["entrypoint"]

# The image's OS has no gcc that CUDA 10.2 accepts.
FROM tools AS gcc
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/conda_install.py,target=/tmp/conda_install.py \
    online python /tmp/conda_install.py /opt/gcc \
        _openmp_mutex=4.5=20_gnu \
        binutils_impl_linux-64=2.46.1=default_hfdba357_103 \
        gcc_impl_linux-64=7.5.0=habd7529_20 \
        gxx_impl_linux-64=7.5.0=hd0bb8aa_20 \
        kernel-headers_linux-64=3.10.0=he073ed8_18 \
        ld_impl_linux-64=2.46.1=default_hbd61a6d_103 \
        libgcc-devel_linux-64=7.5.0=hda03d7c_20 \
        libgcc-ng=16.2.0=h69a702a_7 \
        libgcc=16.2.0=ha9f2e26_7 \
        libgomp=16.2.0=he0feb66_7 \
        libstdcxx-devel_linux-64=7.5.0=hb016644_20 \
        libstdcxx-ng=16.2.0=hdf11a46_7 \
        libstdcxx=16.2.0=h934c35e_7 \
        libzlib=1.3.2=h25fd6f3_3 \
        sysroot_linux-64=2.17=h0157908_18 \
        tzdata=2026c=h151e31d_0 \
        zstd=1.5.7=hb78ec9c_7

# The runtime's last steps come again after the toolchain, so that a change in them does not install it anew.
FROM packages AS devel
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    --mount=type=bind,source=scripts/apt-install,target=/tmp/apt-install \
    sh /tmp/online sh /tmp/apt-install \
        make \
        ninja-build
COPY --from=gcc /opt/gcc /opt/gcc
RUN for name in cc gcc; do ln -s /opt/gcc/bin/x86_64-conda-linux-gnu-gcc "/usr/local/bin/$name"; done \
    && for name in c++ g++; do ln -s /opt/gcc/bin/x86_64-conda-linux-gnu-g++ "/usr/local/bin/$name"; done
RUN for name in ar as ld nm ranlib strip; do ln -s "/opt/gcc/bin/x86_64-conda-linux-gnu-$name" "/usr/local/bin/$name"; done
COPY --from=nvcc /usr/local/cuda /usr/local/cuda
ENV PATH=$PATH:/usr/local/cuda/bin
# A later `pip install` must fail rather than replace what runs on this card.
RUN pip check && mkdir /etc/uv \
    && printf '%s\n' 'numpy<1.24' 'pillow<10' 'setuptools<=59.5.0' torch==1.10.2 torchaudio==0.10.2 torchvision==0.11.3 >/etc/uv/constraints.txt \
    # This pip would hold the tools that build a source package to the limit on setuptools.
    && sed '/^setuptools[<=]/d' /etc/uv/constraints.txt >/etc/pip-constraints.txt \
    # The published wheels have the same versions, and a new virtual environment would take them.
    && echo 'no-binary-package = ["torch", "torchvision", "torchaudio"]' >/etc/uv/uv.toml \
    && printf '%s\n' '[install]' 'constraint = /etc/pip-constraints.txt' \
        'no-binary = torch,torchvision,torchaudio' >/etc/pip.conf
ENV UV_CONSTRAINT=/etc/uv/constraints.txt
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
# CUDA 10.2 runs on any driver for CUDA 10.2 or later.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib:/usr/local/nvidia/lib64 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    NVIDIA_REQUIRE_CUDA="cuda>=10.2" \
    NVIDIA_VISIBLE_DEVICES=all
# The newest releases of applications that run on this framework. The input hash leaves out their values.
ARG LIMITS="diffusers<=0.24.0 huggingface-hub<=0.19.4 sentence-transformers<=2.2.2 timm<=0.9.12 transformers<=4.36.1 ultralytics<8.4"
RUN for limit in $LIMITS; do echo "$limit" >>/etc/uv/constraints.txt && echo "$limit" >>/etc/pip-constraints.txt; done
ARG INPUT_HASH=
ENV LEGACY_GPU_COMMAND=python \
    LEGACY_GPU_IMAGE=torch-1.10.2-cc30-ubuntu22.04 \
    LEGACY_GPU_INPUT_HASH=$INPUT_HASH \
    LEGACY_GPU_STACK="torch 1.10.2, torchvision 0.11.3, torchaudio 0.10.2, CUDA 10.2, cuDNN 7.6.5, Python 3.8, for compute capability 3.0"
LABEL legacy-gpu.audit.compiled-paths=/opt/python/lib/python3.8/site-packages/torch,/opt/python/lib/python3.8/site-packages/torchvision \
    legacy-gpu.audit.framework-paths=/opt/python/lib/python3.8/site-packages/torch,/opt/python/lib/python3.8/site-packages/torchvision \
    legacy-gpu.audit.optional-libraries=libX11.so.6 \
    legacy-gpu.cc=3.0 \
    legacy-gpu.cuda=10.2 \
    legacy-gpu.cudnn=7.6.5 \
    legacy-gpu.format=1 \
    legacy-gpu.framework=torch \
    legacy-gpu.needs-avx=false \
    legacy-gpu.os=ubuntu22.04 \
    legacy-gpu.python=3.8 \
    org.opencontainers.image.description="PyTorch, torchvision and torchaudio, compiled from source" \
    org.opencontainers.image.title=legacy/torch:1.10.2-cc30 \
    org.opencontainers.image.vendor=legacy-gpu \
    org.opencontainers.image.version=1.10.2 \
    legacy-gpu.input-hash=$INPUT_HASH
ENTRYPOINT ["entrypoint"]
ENV CUDA_HOME=/usr/local/cuda \
    CUDNN_HOME=/opt/cudnn \
    CUDNN_INCLUDE_DIR=/opt/cudnn/include \
    CUDNN_LIBRARY=/opt/cudnn/lib \
    LEGACY_GPU_IMAGE=torch-1.10.2-cc30-ubuntu22.04-devel \
    LIBRARY_PATH=/usr/local/cuda/lib64/stubs \
    TORCH_CUDA_ARCH_LIST=3.0
LABEL legacy-gpu.audit.toolkit-paths=/usr/local/cuda \
    legacy-gpu.devel=true \
    org.opencontainers.image.title=legacy/torch:1.10.2-cc30-devel

# The last stage is what `docker build` makes without a target.
FROM runtime

# Rendered from matrix.yml by `legacy-gpu render`, with the checksum de197b42d7081622.
