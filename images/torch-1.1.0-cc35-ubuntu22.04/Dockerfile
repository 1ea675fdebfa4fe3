# legacy/torch:1.1.0-cc35: The official wheels of PyTorch and torchvision, from when they had code for sm_35.
#
# To build it without the tool, from the repository's root:
#
#   DOCKER_BUILDKIT=1 docker build -f images/torch-1.1.0-cc35-ubuntu22.04/Dockerfile -t legacy/torch:1.1.0-cc35 templates
#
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

FROM tools AS python
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/conda_install.py,target=/tmp/conda_install.py \
    online python /tmp/conda_install.py /opt/python \
        _openmp_mutex=4.5=20_gnu \
        ca-certificates=2026.10.18=hbd8a1cb_0 \
        ld_impl_linux-64=2.46.1=default_hbd61a6d_103 \
        libffi=3.4.6=h2dba641_1 \
        libgcc-ng=16.2.0=h69a702a_7 \
        libgcc=16.2.0=ha9f2e26_7 \
        libgomp=16.2.0=he0feb66_7 \
        liblzma-devel=5.8.3=hb03c661_1 \
        liblzma=5.8.3=hb03c661_1 \
        libnsl=2.0.1=hb9d3cd8_1 \
        libsqlite=3.53.4=h0737f62_103 \
        libstdcxx-ng=16.2.0=hdf11a46_7 \
        libstdcxx=16.2.0=h934c35e_7 \
        libzlib=1.3.2=h25fd6f3_3 \
        ncurses=6.6=hdb14827_1 \
        openssl=3.6.5=h781a0a9_0 \
        pip=24.0=pyhd8ed1ab_0 \
        python=3.7.12=hf930737_100_cpython \
        python_abi=3.7=4_cp37m \
        readline=8.3=hd6e31c0_1 \
        setuptools=59.5.0=py37h89c1867_0 \
        sqlite=3.53.4=h6e79ffa_103 \
        tk=8.6.13=noxft_h1df4ec4_4 \
        wheel=0.42.0=pyhd8ed1ab_0 \
        xz-gpl-tools=5.8.3=ha02ee65_1 \
        xz-tools=5.8.3=hb03c661_1 \
        xz=5.8.3=ha02ee65_1 \
        zstd=1.5.7=hb78ec9c_7

# The largest and most widely shared layers come first.
FROM base AS env
COPY --from=python /opt/python /opt/python
ENV PATH=/opt/python/bin:$PATH \
    PIP_ROOT_USER_ACTION=ignore

FROM env AS packages
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    sh /tmp/online pip install --no-cache-dir --no-deps --only-binary :all: \
        numpy==1.21.6 \
        pillow==6.2.2 \
        six==1.17.0 \
        torch==1.1.0 \
        torchvision==0.3.0
RUN --mount=type=secret,id=ca \
    --mount=type=bind,source=scripts/online,target=/tmp/online \
    --mount=type=bind,source=scripts/apt-install,target=/tmp/apt-install \
    sh /tmp/online sh /tmp/apt-install \
        libgomp1
# The wheels bring their own CUDA. Other packages look for it by NVIDIA's names.
RUN --mount=type=bind,source=scripts/link-bundled-cuda,target=/tmp/link-bundled-cuda \
    sh /tmp/link-bundled-cuda /opt/python/lib/python3.7/site-packages /opt/cuda/lib \
        torch/lib
COPY --chmod=644 frameworks/torch/scripts/no_bfloat16.py /opt/python/lib/python3.7/site-packages/torch/_no_bfloat16.py
RUN echo 'from . import _no_bfloat16' >>/opt/python/lib/python3.7/site-packages/torch/__init__.py

FROM packages AS runtime
# A later `pip install` must fail rather than replace what runs on this card.
RUN pip check && mkdir /etc/uv \
    && printf '%s\n' 'numpy<1.22' 'pillow<7' torch==1.1.0 'torchaudio<0' torchvision==0.3.0 >/etc/uv/constraints.txt \
    # This pip would hold the tools that build a source package to the limit on setuptools.
    && sed '/^setuptools[<=]/d' /etc/uv/constraints.txt >/etc/pip-constraints.txt \
    && printf '%s\n' '[install]' 'constraint = /etc/pip-constraints.txt' >/etc/pip.conf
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
# CUDA 9.0 runs on any driver for CUDA 9.0 or later.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib:/usr/local/nvidia/lib64:/opt/cuda/lib \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    NVIDIA_REQUIRE_CUDA="cuda>=9.0" \
    NVIDIA_VISIBLE_DEVICES=all
# The newest releases of applications that run on this framework. The input hash leaves out their values.
ARG LIMITS="diffusers<=0.24.0 huggingface-hub<=0.19.4 sentence-transformers<=2.2.2 timm<=0.9.12 transformers<=4.36.1 ultralytics<8.4"
RUN for limit in $LIMITS; do echo "$limit" >>/etc/uv/constraints.txt && echo "$limit" >>/etc/pip-constraints.txt; done
ARG INPUT_HASH=
ENV LEGACY_GPU_COMMAND=python \
    LEGACY_GPU_IMAGE=torch-1.1.0-cc35-ubuntu22.04 \
    LEGACY_GPU_INPUT_HASH=$INPUT_HASH \
    LEGACY_GPU_STACK="torch 1.1.0, torchvision 0.3.0, CUDA 9.0, cuDNN 7.5.1, Python 3.7, for compute capability 3.5"
LABEL legacy-gpu.audit.compiled-paths="" \
    legacy-gpu.audit.framework-paths=/opt/python/lib/python3.7/site-packages/torch \
    legacy-gpu.audit.optional-libraries=libX11.so.6 \
    legacy-gpu.cc=3.5 \
    legacy-gpu.cuda=9.0 \
    legacy-gpu.cudnn=7.5.1 \
    legacy-gpu.format=1 \
    legacy-gpu.framework=torch \
    legacy-gpu.needs-avx=false \
    legacy-gpu.os=ubuntu22.04 \
    legacy-gpu.python=3.7 \
    org.opencontainers.image.description="The official wheels of PyTorch and torchvision, from when they had code for sm_35" \
    org.opencontainers.image.title=legacy/torch:1.1.0-cc35 \
    org.opencontainers.image.vendor=legacy-gpu \
    org.opencontainers.image.version=1.1.0 \
    legacy-gpu.input-hash=$INPUT_HASH
ENTRYPOINT ["entrypoint"]

# Rendered from matrix.yml by `legacy-gpu render`, with the checksum c9862b90046d1527.
