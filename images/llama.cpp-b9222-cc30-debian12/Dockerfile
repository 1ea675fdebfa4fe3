# legacy/llama.cpp:b9222-cc30: llama.cpp with its server and web page, for Vulkan, from conda-forge.
#
# To build it without the tool, from the repository's root:
#
#   DOCKER_BUILDKIT=1 docker build -f images/llama.cpp-b9222-cc30-debian12/Dockerfile -t legacy/llama.cpp:b9222-cc30 templates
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

# The largest and most widely shared layers come first.
FROM base AS env
# Only the self-test and the entrypoint use it.
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    --mount=type=bind,source=scripts/apt-install,target=/tmp/apt-install \
    sh /tmp/online sh /tmp/apt-install \
        python3

FROM tools AS prefix
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/conda_install.py,target=/tmp/conda_install.py \
    online python /tmp/conda_install.py --no-deps /opt/llama.cpp \
        _openmp_mutex=4.5=8_kmp_llvm \
        c-ares=1.34.8=hebe6cf0_2 \
        ca-certificates=2026.10.18=hbd8a1cb_0 \
        glslang=16.6.0=h980caa0_0 \
        icu=78.3=py310h44b86e0_2 \
        keyutils=1.6.3=h7cc23a3_1 \
        krb5=1.22.2=hbc21106_2 \
        libcurl=8.23.0=ha042cf0_0 \
        libedit=3.1.20260512=pl5321h373387f_0 \
        libev=4.33=h280c20c_3 \
        libgcc=16.2.0=ha9f2e26_7 \
        libhwloc=2.15.0=default_hd7c4d0c_1001 \
        libiconv=1.18=h0cb94f2_3 \
        liblzma=5.8.3=hb03c661_1 \
        libnghttp2=1.68.1=h74cf4be_1 \
        libpsl=0.23.1=hd9e3e90_1 \
        libssh2=1.11.1=h6154650_1 \
        libstdcxx=16.2.0=h934c35e_7 \
        libvulkan-loader=1.4.357.0=h0e34353_2 \
        libxcb=1.17.0=hb83e432_2 \
        libxml2-16=2.15.4=hf3af7cc_1 \
        libxml2=2.15.4=h7df9aa5_1 \
        libzlib=1.3.2=h25fd6f3_3 \
        llama.cpp=9222=cpu_mkl_h261e0c4_0 \
        llvm-openmp=23.1.3=h7148c6a_1 \
        mkl=2026.1.0=hd2095e1_245 \
        ncurses=6.6=hdb14827_1 \
        openssl=3.6.5=h781a0a9_0 \
        pthread-stubs=0.4=h7cc23a3_1004 \
        shaderc=2026.2=h718be3e_0 \
        spirv-tools=2026.4=h7148c6a_0 \
        tbb=2023.1.0=haa8c3ee_2 \
        xorg-libx11=1.8.13=he1eb515_1 \
        xorg-libxau=1.0.12=h7cc23a3_2 \
        xorg-libxdmcp=1.1.5=h7cc23a3_2 \
        xorg-libxext=1.3.7=h7cc23a3_1 \
        xorg-libxrandr=1.5.5=h7cc23a3_1 \
        xorg-libxrender=0.9.12=hb03c661_1 \
        zstd=1.5.7=hb78ec9c_7
RUN mkdir -p /opt/llama.cpp/libexec && mv /opt/llama.cpp/bin/llama-* /opt/llama.cpp/libexec/ \
    && rm -r /opt/llama.cpp/bin/* /opt/llama.cpp/include
# This server lets every site that the user visits read its answers, and has no switch for that.
# So the header that permits it gets a name of the same length, which means nothing to a browser.
RUN sed --null-data --in-place 's/^Access-Control-Allow-Origin$/X-Origin-Of-Requesting-Page/' /opt/llama.cpp/libexec/llama-server

FROM env AS packages
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    --mount=type=bind,source=scripts/apt-install,target=/tmp/apt-install \
    sh /tmp/online sh /tmp/apt-install \
        libegl1 \
        libx11-6 \
        libxext6
COPY --from=prefix /opt/llama.cpp /opt/llama.cpp
ENV PATH=/opt/llama.cpp/bin:$PATH
RUN ln -s /opt/llama.cpp /opt/ggml
# `--gpus` mounts the libraries of NVIDIA's Vulkan driver, but not always the files that name them.
RUN mkdir -p /usr/share/glvnd/egl_vendor.d
COPY --chmod=644 frameworks/llama.cpp/vulkan/10_nvidia.json /usr/share/glvnd/egl_vendor.d/
COPY --chmod=644 frameworks/llama.cpp/vulkan/nvidia_icd.json /opt/llama.cpp/
ENV VK_DRIVER_FILES=/opt/llama.cpp/nvidia_icd.json
# These programs start through a launcher, which checks the model and the card, and sets the card's defaults.
RUN for name in llama-bench llama-cli llama-server; do ln -s /usr/local/bin/launch_llama.py "/opt/llama.cpp/bin/$name"; done
RUN ln -s ../libexec/llama-quantize /opt/llama.cpp/bin/

FROM packages AS runtime
COPY --chmod=755 \
        frameworks/llama.cpp/runtime/launch_llama.py \
        runtime/entrypoint \
        runtime/selftest \
        /usr/local/bin/
# Any user id gets a home and a working folder that it can write to.
RUN install -d -m 1777 /home/user /workspace && install -d /opt/selftest \
    && ln -s /usr/bin/python3 /opt/selftest/python
# Debian's profile would take the image's PATH, and so its programs, from a login shell.
RUN sed -i 's/^\( *\)PATH=.*/\1:/' /etc/profile
COPY --chmod=644 \
        frameworks/llama.cpp/selftest/checks_llama.py \
        frameworks/llama.cpp/selftest/random_model.py \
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
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib:/usr/local/nvidia/lib64 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics \
    NVIDIA_REQUIRE_DRIVER="driver>=470" \
    NVIDIA_VISIBLE_DEVICES=all
EXPOSE 8080
ARG INPUT_HASH=
ENV LEGACY_GPU_COMMAND=bash \
    LEGACY_GPU_IMAGE=llama.cpp-b9222-cc30-debian12 \
    LEGACY_GPU_INPUT_HASH=$INPUT_HASH \
    LEGACY_GPU_STACK="llama.cpp b9222, for compute capability 3.0"
LABEL legacy-gpu.audit.compiled-paths="" \
    legacy-gpu.audit.framework-paths="" \
    legacy-gpu.audit.optional-libraries="" \
    legacy-gpu.cc=3.0 \
    legacy-gpu.cuda="" \
    legacy-gpu.cudnn="" \
    legacy-gpu.format=1 \
    legacy-gpu.framework=llama.cpp \
    legacy-gpu.needs-avx=false \
    legacy-gpu.os=debian12 \
    legacy-gpu.python="" \
    legacy-gpu.server.commands=llama-server \
    legacy-gpu.server.port=8080 \
    org.opencontainers.image.description="llama.cpp with its server and web page, for Vulkan, from conda-forge" \
    org.opencontainers.image.title=legacy/llama.cpp:b9222-cc30 \
    org.opencontainers.image.vendor=legacy-gpu \
    org.opencontainers.image.version=b9222 \
    legacy-gpu.input-hash=$INPUT_HASH
ENTRYPOINT ["entrypoint"]

# Rendered from matrix.yml by `legacy-gpu render`, with the checksum 4226075321e539e8.
