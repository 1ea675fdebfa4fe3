# For each CUDA release: its runtime libraries, and nvcc for images on each OS.
#   conda or runfile   the runtime libraries, as pins or a download; up to 10.0, a runfile needs `perl_installer: true`
#   apt                the packages that those need
#   toolchains.OS      `gcc`, and nvcc as `debian_package` or `runfile`; `toolchains: "11.8"` takes another release's
#     os               an older OS to compile on, with a runfile
#     conda_gcc        conda requirements for the devel image's gcc, if the OS lacks it
#     ptx_only         a newer `nvcc` writes PTX for sm_30, which needs that `driver`; there is then no devel image
"7.5":
  runfile:
    urls:
      - https://developer.download.nvidia.com/compute/cuda/7.5/Prod/local_installers/cuda_7.5.18_linux.run
    sha256: 08411d536741075131a1858a68615b8b73c51988e616e83b835e4632eea75eec
    perl_installer: true
  apt: [libgomp1]
"8.0":
  runfile:
    urls:
      - https://developer.nvidia.com/compute/cuda/8.0/Prod2/local_installers/cuda_8.0.61_375.26_linux-run
    sha256: 9ceca9c2397f841024e03410bfd6eabfd72b384256fbed1c1e4834b5b0ce9dc4
    perl_installer: true
  apt: [libgomp1]
"9.0":
  runfile:
    urls:
      - https://developer.nvidia.com/compute/cuda/9.0/Prod/local_installers/cuda_9.0.176_384.81_linux-run
    sha256: 96863423feaa50b5c1c5e1b9ec537ef7ba77576a3986652351ae43e66bcd080c
    perl_installer: true
  apt: [libgomp1]
"9.2":
  conda: [cudatoolkit=9.2.148=h33e3169_13]
  apt: [libgomp1]
  toolchains:
    ubuntu22.04:
      os: ubuntu18.04
      gcc: "7"
      conda_gcc: [gcc_impl_linux-64=7, gxx_impl_linux-64=7, sysroot_linux-64=2.17]
      runfile:
        urls:
          - https://developer.nvidia.com/compute/cuda/9.2/Prod/local_installers/cuda_9.2.88_396.26_linux
        sha256: 8d02cc2a82f35b456d447df463148ac4cc823891be8820948109ad6186f2667c
        perl_installer: true
"10.0":
  conda: [cudatoolkit=10.0.130=h9ed11e1_13]
  apt: [libgomp1]
  toolchains:
    ubuntu22.04:
      os: ubuntu18.04
      gcc: "7"
      conda_gcc: [gcc_impl_linux-64=7, gxx_impl_linux-64=7, sysroot_linux-64=2.17]
      runfile:
        urls:
          - https://developer.nvidia.com/compute/cuda/10.0/Prod/local_installers/cuda_10.0.130_410.48_linux
        sha256: 92351f0e4346694d0fcb4ea1539856c9eb82060c25654463bfd8574ec35ee39a
        perl_installer: true
"10.1":
  conda: [cudatoolkit=10.1.243=h6d9799a_13]
  apt: [libgomp1]
  toolchains:
    ubuntu22.04:
      os: ubuntu18.04
      gcc: "7"
      conda_gcc: [gcc_impl_linux-64=7, gxx_impl_linux-64=7, sysroot_linux-64=2.17]
      runfile:
        urls:
          - https://developer.download.nvidia.com/compute/cuda/10.1/Prod/local_installers/cuda_10.1.243_418.87.00_linux.run
        sha256: e7c22dc21278eb1b82f34a60ad7640b41ad3943d929bebda3008b72536855d31
    ubuntu20.04:
      gcc: "7"
      runfile:
        urls:
          - https://developer.download.nvidia.com/compute/cuda/10.1/Prod/local_installers/cuda_10.1.243_418.87.00_linux.run
        sha256: e7c22dc21278eb1b82f34a60ad7640b41ad3943d929bebda3008b72536855d31
"10.2":
  conda: [cudatoolkit=10.2.89=hdec6ad0_13]
  apt: [libgomp1]
  toolchains:
    # Debian has only nvcc 11.8. templates/sm30 makes that write PTX for sm_30, and link to these libraries.
    debian12:
      gcc: "11"
      debian_package: nvidia-cuda-toolkit
      ptx_only: {nvcc: "11.8", driver: "470"}
    ubuntu22.04:
      os: ubuntu18.04
      gcc: "7"
      conda_gcc: [gcc_impl_linux-64=7, gxx_impl_linux-64=7, sysroot_linux-64=2.17]
      runfile:
        urls:
          - https://developer.download.nvidia.com/compute/cuda/10.2/Prod/local_installers/cuda_10.2.89_440.33.01_linux.run
        sha256: 560d07fdcf4a46717f2242948cd4f92c5f9b6fc7eae10dd996614da913d5ca11
"11.8":
  conda: [cudatoolkit=11.8.0=h4ba93d1_13]
  toolchains:
    debian12:
      gcc: "11"
      debian_package: nvidia-cuda-toolkit
    ubuntu22.04:
      gcc: "11"
      runfile:
        urls:
          - https://developer.download.nvidia.com/compute/cuda/11.8.0/local_installers/cuda_11.8.0_520.61.05_linux.run
        sha256: 9223c4af3aebe4a7bbed9abd9b163b03a1b34b855fbc2b4a0d1b706ac09a5a16
# Its libraries come inside PyTorch's wheels. They also run what nvcc 11.8 compiles.
"11.7":
  toolchains: "11.8"
