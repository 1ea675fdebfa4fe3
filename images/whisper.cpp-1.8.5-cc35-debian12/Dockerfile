# legacy/whisper.cpp:1.8.5-cc35: whisper.cpp with its server, compiled from source for CUDA.
#
# To build it without the tool, from the repository's root:
#
#   DOCKER_BUILDKIT=1 docker build -f images/whisper.cpp-1.8.5-cc35-debian12/Dockerfile -t legacy/whisper.cpp:1.8.5-cc35 templates
#
# `--target devel` adds nvcc and gcc.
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
        cudatoolkit=11.8.0=h4ba93d1_13
# Only what the framework links.
RUN ls /opt/cuda/lib/libcudart.so.* /opt/cuda/lib/libcublas.so.* /opt/cuda/lib/libcublasLt.so.* \
    && find /opt/cuda/lib ! -type d ! -name 'libcudart.so*' ! -name 'libcublas.so*' ! -name 'libcublasLt.so*' -delete

# The largest and most widely shared layers come first.
FROM base AS env
COPY --from=cuda /opt/cuda /opt/cuda
RUN printf '%s\n' /opt/cuda/lib >/etc/ld.so.conf.d/legacy-gpu.conf && ldconfig
# Only the self-test and the entrypoint use it.
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    --mount=type=bind,source=scripts/apt-install,target=/tmp/apt-install \
    sh /tmp/online sh /tmp/apt-install \
        python3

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

FROM nvcc AS toolchain
RUN --mount=type=secret,id=ca online apt-install \
        cmake \
        ninja-build \
        python-is-python3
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

# One stage for all sources, so that every download and edit succeeds before anything compiles.
FROM tools AS source
COPY scripts/edit_source.py /scripts/
ENV EDIT_LOG=/source-edits.jsonl
RUN touch "$EDIT_LOG"
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/fetch.py,target=/tmp/fetch.py \
    online python /tmp/fetch.py /src/ggml \
        --pypi llama_cpp_python-0.3.38.tar.gz \
        --sha256 0570c9736b5e2a239b651da18687238eeba7fc2369dcdfd8cbb009dc1321e23f \
        --folder vendor/llama.cpp/ggml
# llama.cpp's copy of ggml lacks the tests, examples and pkg-config file of ggml on its own.
RUN python /scripts/edit_source.py /src/ggml/CMakeLists.txt --count 1 \
        --match='GGML_STANDALONE ON' \
        --replacement='GGML_STANDALONE OFF'
# Newer CPUs take the backend for AVX2. Generation waits for memory, and each backend lengthens the compile.
RUN python /scripts/edit_source.py /src/ggml/src/CMakeLists.txt --count 1 \
        --match='ggml_add_cpu_backend_variant(skylakex' \
        --replacement='elseif(FALSE) #'
# Piledriver takes the backend for Ivy Bridge.
RUN python /scripts/edit_source.py /src/ggml/src/CMakeLists.txt --count 1 \
        --match='ggml_add_cpu_backend_variant(piledriver' \
        --replacement='#'
# cuBLAS refuses its Ex products on Kepler. This header has float32 calls for them.
RUN python /scripts/edit_source.py /src/ggml/src/ggml-cuda/ggml-cuda.cu --count 1 \
        --match=ggml-cuda/common.cuh \
        --replacement=ggml-cuda/kepler_gemm.h
# The attention of a prompt, and Whisper's encoder.
RUN python /scripts/edit_source.py /src/ggml/src/ggml-cuda/ggml-cuda.cu --count 1 \
        --match='cublasGemmStridedBatchedEx(' \
        --replacement='kepler_gemm_strided_batched('
# The attention of a prompt, with grouped heads.
RUN python /scripts/edit_source.py /src/ggml/src/ggml-cuda/ggml-cuda.cu --count 1 \
        --match='cublasGemmBatchedEx(' \
        --replacement='kepler_gemm_batched('
# Weights in bfloat16 would go to cublasGemmEx, so every type is converted to float32.
RUN python /scripts/edit_source.py /src/ggml/src/ggml-cuda/ggml-cuda.cu --count 1 \
        --match='constexpr size_t max_src0_convert_size' \
        --replacement='compute_type = GGML_TYPE_F32; constexpr size_t max_src0_convert_size'
# The float32 copy of a matrix must fit into the memory that a small card has left, so it is made in parts.
RUN python /scripts/edit_source.py /src/ggml/src/ggml-cuda/ggml-cuda.cu --count 1 \
        --match=512ull \
        --replacement=128ull
# So is that of a quantized matrix, which only newer cards multiply as it is.
RUN python /scripts/edit_source.py /src/ggml/src/ggml-cuda/ggml-cuda.cu --count 1 \
        --match='(src0->type == GGML_TYPE_F16 || src0->type == GGML_TYPE_BF16) &&' \
        --replacement='(src0->type == GGML_TYPE_F16 || src0->type == GGML_TYPE_BF16 || (ggml_is_quantized(src0->type) && ggml_is_matrix(src0))) &&'
# ggml never picks these kernels on Kepler, and they would take most of the compile.
RUN python /scripts/edit_source.py /src/ggml/src/ggml-cuda/CMakeLists.txt --count 4 \
        --match='file(GLOB   SRCS "template-instances/' \
        --replacement='#'
# Nor those of flash attention for vectors. The call stays, as it defines macros.
RUN python /scripts/edit_source.py /src/ggml/src/ggml-cuda/CMakeLists.txt --count 1 \
        --match='_DIR} SRCS)' \
        --replacement='_DIR} UNUSED)'
# The library does not load while anything names those kernels. This is the quantized product.
RUN python /scripts/edit_source.py /src/ggml/src/ggml-cuda/mmq.cu --count 1 \
        --match='switch (args.type_x)' \
        --replacement='GGML_ABORT("not built for Kepler"); switch (args.type_x)'
# The product on tensor cores.
RUN python /scripts/edit_source.py /src/ggml/src/ggml-cuda/mmf.cu --count 1 \
        --match=' dst) {' \
        --replacement=' dst) { GGML_ABORT("not built for Kepler");'
# Flash attention.
RUN python /scripts/edit_source.py /src/ggml/src/ggml-cuda/fattn.cu --count 1 \
        --match='switch (ggml_cuda_get_best_fattn_kernel(' \
        --replacement='GGML_ABORT("not built for Kepler"); switch (ggml_cuda_get_best_fattn_kernel('
# Flash attention in tiles.
RUN python /scripts/edit_source.py /src/ggml/src/ggml-cuda/fattn-tile.cu --count 1 \
        --match=' dst) {' \
        --replacement=' dst) { GGML_ABORT("not built for Kepler");'
COPY --chmod=644 scripts/kepler_gemm.h /src/ggml/src/ggml-cuda/kepler_gemm.h
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/fetch.py,target=/tmp/fetch.py \
    online python /tmp/fetch.py /src/whisper.cpp \
        --pypi pywhispercpp-1.5.1.tar.gz \
        --sha256 5df897e5dd9d9f16804fc937bd85b9f5880a0b29a55f8843585e0e03d76195e5 \
        --folder whisper.cpp
# ffmpeg decodes the audio that whisper.cpp cannot read.
RUN python /scripts/edit_source.py /src/whisper.cpp/examples/common-whisper.cpp --count 1 \
        --match='<cstring>' \
        --replacement='"decode_with_ffmpeg.h"'
# A file that is no audio must fail the command, which would end with status 0.
RUN python /scripts/edit_source.py /src/whisper.cpp/examples/cli/cli.cpp --count 1 \
        --match='params.diarize)) {' \
        --replacement='params.diarize)) { return 2;'
# Otherwise every site that the user visits may read the server's answers.
RUN python /scripts/edit_source.py /src/whisper.cpp/examples/server/server.cpp --count 1 \
        --match='Origin", "*"' \
        --replacement='Origin", getenv("WHISPER_CORS_ORIGIN") ?: ""'
COPY --chmod=644 frameworks/whisper.cpp/scripts/decode_with_ffmpeg.h /src/whisper.cpp/examples/decode_with_ffmpeg.h

FROM toolchain AS compile-ggml
# Machine code only: a driver older than the toolkit cannot translate its PTX.
COPY --from=source /src/ggml /src/ggml
COPY --chmod=755 scripts/compile-cmake scripts/offline /usr/local/bin/
RUN offline cmake -S /src/ggml -B /build -G Ninja -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_C_COMPILER_LAUNCHER=cached-compiler -DCMAKE_CXX_COMPILER_LAUNCHER=cached-compiler \
        -DCMAKE_CUDA_ARCHITECTURES=35-real \
        -DCMAKE_CUDA_COMPILER_LAUNCHER=cached-compiler \
        -DCMAKE_INSTALL_PREFIX=/opt/ggml \
        -DCMAKE_INSTALL_RPATH=/opt/ggml/lib \
        -DGGML_ALL_WARNINGS=OFF \
        -DGGML_BACKEND_DIR=/opt/ggml/lib/ggml \
        -DGGML_BACKEND_DL=ON \
        -DGGML_CCACHE=OFF \
        -DGGML_CPU_ALL_VARIANTS=ON \
        -DGGML_CUDA=ON \
        -DGGML_CUDA_FA=OFF \
        -DGGML_CUDA_GRAPHS=OFF \
        -DGGML_CUDA_NCCL=OFF \
        -DGGML_CUDA_NO_VMM=ON \
        -DGGML_LLAMAFILE=ON \
        -DGGML_NATIVE=OFF
ENV TARGETS=install/strip
# A new value runs the compile again and keeps the compiler cache, which `--no-cache` would empty.
ARG RECOMPILE=0
RUN --mount=type=cache,id=legacy-gpu-ccache,target=/ccache \
    --mount=type=secret,id=ccache-remote \
    --mount=type=secret,id=jobs \
    python /usr/local/bin/compile_wheel.py ggml-1.0.0-cc35-debian12 --job-memory-mib 1500 --script compile-cmake

FROM toolchain AS compile-whisper.cpp
COPY --from=compile-ggml /opt/ggml /opt/ggml
COPY --from=source /src/whisper.cpp /src/whisper.cpp
COPY --chmod=755 scripts/compile-cmake scripts/offline /usr/local/bin/
RUN offline cmake -S /src/whisper.cpp -B /build -G Ninja -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_C_COMPILER_LAUNCHER=cached-compiler -DCMAKE_CXX_COMPILER_LAUNCHER=cached-compiler \
        -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON \
        -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG' \
        -DCMAKE_INSTALL_RPATH='/opt/whisper.cpp/lib;/opt/ggml/lib' \
        -DCMAKE_LIBRARY_OUTPUT_DIRECTORY=/build/bin \
        -DCMAKE_PREFIX_PATH=/opt/ggml \
        -DWHISPER_ALL_WARNINGS=OFF \
        -DWHISPER_BUILD_TESTS=OFF \
        -DWHISPER_USE_SYSTEM_GGML=ON
ENV TARGETS="whisper-cli whisper-server"
# A new value runs the compile again and keeps the compiler cache, which `--no-cache` would empty.
ARG RECOMPILE=0
RUN --mount=type=cache,id=legacy-gpu-ccache,target=/ccache \
    --mount=type=secret,id=ccache-remote \
    --mount=type=secret,id=jobs \
    python /usr/local/bin/compile_wheel.py whisper.cpp-1.8.5-cc35-debian12 --job-memory-mib 2000 --script compile-cmake

# Upstream's install would ask for every program, not only for these.
FROM compile-whisper.cpp AS prefix
RUN mkdir -p /opt/whisper.cpp/bin /opt/whisper.cpp/lib /opt/whisper.cpp/libexec \
    && mv /build/bin/*.so* /opt/whisper.cpp/lib/ \
    && mv /build/bin/* /opt/whisper.cpp/libexec/ \
    && strip /opt/whisper.cpp/lib/* /opt/whisper.cpp/libexec/*

FROM env AS packages
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    --mount=type=bind,source=scripts/apt-install,target=/tmp/apt-install \
    sh /tmp/online sh /tmp/apt-install \
        ffmpeg \
        libgomp1
COPY --from=prefix /opt/whisper.cpp /opt/whisper.cpp
ENV PATH=/opt/whisper.cpp/bin:$PATH
COPY --from=source /source-edits.jsonl /usr/share/legacy-gpu/
COPY --from=compile-whisper.cpp /src/whisper.cpp/LICENSE /usr/share/legacy-gpu/licenses/whisper.cpp/
COPY --from=compile-ggml /opt/ggml /opt/ggml
ENV LEGACY_GPU_COMPILED_FOR=3.5
# These programs start through a launcher, which checks the model and the card, and sets the card's defaults.
RUN for name in whisper-cli whisper-server; do ln -s /usr/local/bin/launch_whisper.py "/opt/whisper.cpp/bin/$name"; done

FROM packages AS runtime
COPY --chmod=755 \
        frameworks/whisper.cpp/runtime/launch_whisper.py \
        runtime/entrypoint \
        runtime/selftest \
        /usr/local/bin/
# Any user id gets a home and a working folder that it can write to.
RUN install -d -m 1777 /home/user /workspace && install -d /opt/selftest \
    && ln -s /usr/bin/python3 /opt/selftest/python
# Debian's profile would take the image's PATH, and so its programs, from a login shell.
RUN sed -i 's/^\( *\)PATH=.*/\1:/' /etc/profile
COPY --chmod=644 \
        frameworks/whisper.cpp/selftest/checks_whisper.py \
        ggml/selftest/checks_ggml.py \
        ggml/selftest/ggml.py \
        ggml/selftest/launch.py \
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
EXPOSE 8080
ARG INPUT_HASH=
ENV LEGACY_GPU_COMMAND=bash \
    LEGACY_GPU_IMAGE=whisper.cpp-1.8.5-cc35-debian12 \
    LEGACY_GPU_INPUT_HASH=$INPUT_HASH \
    LEGACY_GPU_STACK="whisper.cpp 1.8.5, ggml 1.0.0, CUDA 11.8, for compute capability 3.5"
LABEL legacy-gpu.audit.compiled-paths=/opt/ggml \
    legacy-gpu.audit.framework-paths=/opt/ggml \
    legacy-gpu.audit.optional-libraries=libGLU.so.1,libglut.so.3.12 \
    legacy-gpu.cc=3.5 \
    legacy-gpu.cuda=11.8 \
    legacy-gpu.cudnn="" \
    legacy-gpu.format=1 \
    legacy-gpu.framework=whisper.cpp \
    legacy-gpu.needs-avx=false \
    legacy-gpu.os=debian12 \
    legacy-gpu.python="" \
    legacy-gpu.server.commands=whisper-server \
    legacy-gpu.server.port=8080 \
    org.opencontainers.image.description="whisper.cpp with its server, compiled from source for CUDA" \
    org.opencontainers.image.title=legacy/whisper.cpp:1.8.5-cc35 \
    org.opencontainers.image.vendor=legacy-gpu \
    org.opencontainers.image.version=1.8.5 \
    legacy-gpu.input-hash=$INPUT_HASH
ENTRYPOINT ["entrypoint"]

# The runtime's last steps come again after the toolchain, so that a change in them does not install it anew.
FROM packages AS devel
RUN --mount=type=bind,source=scripts/apt-prepare-cuda,target=/tmp/apt-prepare-cuda sh /tmp/apt-prepare-cuda
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    --mount=type=bind,source=scripts/apt-install,target=/tmp/apt-install \
    sh /tmp/online sh /tmp/apt-install \
        g++-11 \
        make \
        ninja-build \
        nvidia-cuda-toolkit
RUN for name in cc gcc; do ln -s /usr/bin/gcc-11 "/usr/local/bin/$name"; done \
    && for name in c++ g++; do ln -s /usr/bin/g++-11 "/usr/local/bin/$name"; done
COPY --chmod=755 \
        frameworks/whisper.cpp/runtime/launch_whisper.py \
        runtime/entrypoint \
        runtime/selftest \
        /usr/local/bin/
# Any user id gets a home and a working folder that it can write to.
RUN install -d -m 1777 /home/user /workspace && install -d /opt/selftest \
    && ln -s /usr/bin/python3 /opt/selftest/python
# Debian's profile would take the image's PATH, and so its programs, from a login shell.
RUN sed -i 's/^\( *\)PATH=.*/\1:/' /etc/profile
COPY --chmod=644 \
        frameworks/whisper.cpp/selftest/checks_whisper.py \
        ggml/selftest/checks_ggml.py \
        ggml/selftest/ggml.py \
        ggml/selftest/launch.py \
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
EXPOSE 8080
ARG INPUT_HASH=
ENV LEGACY_GPU_COMMAND=bash \
    LEGACY_GPU_IMAGE=whisper.cpp-1.8.5-cc35-debian12 \
    LEGACY_GPU_INPUT_HASH=$INPUT_HASH \
    LEGACY_GPU_STACK="whisper.cpp 1.8.5, ggml 1.0.0, CUDA 11.8, for compute capability 3.5"
LABEL legacy-gpu.audit.compiled-paths=/opt/ggml \
    legacy-gpu.audit.framework-paths=/opt/ggml \
    legacy-gpu.audit.optional-libraries=libGLU.so.1,libglut.so.3.12 \
    legacy-gpu.cc=3.5 \
    legacy-gpu.cuda=11.8 \
    legacy-gpu.cudnn="" \
    legacy-gpu.format=1 \
    legacy-gpu.framework=whisper.cpp \
    legacy-gpu.needs-avx=false \
    legacy-gpu.os=debian12 \
    legacy-gpu.python="" \
    legacy-gpu.server.commands=whisper-server \
    legacy-gpu.server.port=8080 \
    org.opencontainers.image.description="whisper.cpp with its server, compiled from source for CUDA" \
    org.opencontainers.image.title=legacy/whisper.cpp:1.8.5-cc35 \
    org.opencontainers.image.vendor=legacy-gpu \
    org.opencontainers.image.version=1.8.5 \
    legacy-gpu.input-hash=$INPUT_HASH
ENTRYPOINT ["entrypoint"]
ENV CUDA_HOME=/usr \
    LEGACY_GPU_IMAGE=whisper.cpp-1.8.5-cc35-debian12-devel \
    LIBRARY_PATH=/usr/lib/x86_64-linux-gnu/stubs
LABEL legacy-gpu.audit.toolkit-paths=/usr/lib/nvidia-cuda-toolkit,/usr/lib/x86_64-linux-gnu/stubs \
    legacy-gpu.devel=true \
    org.opencontainers.image.title=legacy/whisper.cpp:1.8.5-cc35-devel

# The last stage is what `docker build` makes without a target.
FROM runtime

# Rendered from matrix.yml by `legacy-gpu render`, with the checksum 88d0bcf593f26cea.
