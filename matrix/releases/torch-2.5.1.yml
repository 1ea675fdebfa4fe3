summary: PyTorch, torchvision and torchaudio from conda-forge, with MAGMA and NCCL
kind: conda
lacks:
  - compiler behind torch.compile.
supports:
  cuda: ["11.8"]
  cudnn: "8.7"
  python: ["3.10"]
  wheel_cc: ["3.5", "5.0", "6.0", "7.0"]
disk_gib: 16
cuda_libraries: [cublas, cublasLt, cudart, cufft, cupti, curand, cusolver, cusparse, nvjpeg, nvrtc, nvrtc-builtins, nvToolsExt]
conda:
  - cuda-version=11.8
  - libmagma=2.8.0=h9ddd185_2
  - libtorch=2.5.1=cuda118_hb34f2e8_303
  - pysoundfile
  - pytorch=2.5.1=cuda118_py310h920319e_303
  - torchaudio=2.5.1=cpu_py310h845ff4e_1
  - torchvision=0.20.1=cuda118py310habec9e3_0
conda_left_out:
  cudatoolkit: the image has it in a layer of its own.
  icu: only libxml2 needs it.
  kaldi: torchaudio links nothing of it.
  kernel-headers_linux-64: only conda's compilers read it.
  libhwloc: only TBB needs it.
  libmagma_sparse: PyTorch links nothing of it.
  libxml2: only hwloc needs it.
  libxml2-16: the library of libxml2.
  openfst: only Kaldi needs it.
  sysroot_linux-64: only conda's compilers read it.
  tbb: PyTorch links MKL's threads for OpenMP.
conda_unused_files:
  lib/libarcher*: a tool for debugging OpenMP.
  lib/libmkl_blacs*: MKL's part for clusters.
  lib/libmkl_gf_*: MKL's interface for Fortran.
  lib/libmkl_intel_ilp64*: MKL's interface for 64-bit indices.
  lib/libmkl_intel_thread*: PyTorch links gnu_thread.
  lib/libmkl_pgi_thread*: PyTorch links gnu_thread.
  lib/libmkl_rt*: it would choose among these at run time.
  lib/libmkl_scalapack*: MKL's part for clusters.
  lib/libmkl_sequential*: PyTorch links gnu_thread.
  lib/libmkl_tbb_thread*: PyTorch links gnu_thread.
  lib/libompd*: a tool for debugging OpenMP.
conda_stray_folders: [torchaudio/lib]
environment: [no-triton, no-addr2line]
installed_edits:
  - builtin-list
  - reason: A local version meets an application's torch==2.5.1, and no wheel of PyPI has it.
    file: torch-2.5.1.post303.dist-info/METADATA
    match: "Version: 2.5.1.post303"
    replacement: "Version: 2.5.1+conda"
    count: 1
  - reason: Its list of files follows.
    file: torch-2.5.1.post303.dist-info/RECORD
    match: 2.5.1.post303.dist-info
    replacement: 2.5.1+conda.dist-info
    count: 10
  - reason: So does its folder.
    file: torch-2.5.1.post303.dist-info
    rename: torch-2.5.1+conda.dist-info
  - reason: The same for torchvision, which would count as older than 0.20.1.
    file: torchvision-0.20.1a0+9f8010e.dist-info/METADATA
    match: "Version: 0.20.1a0+9f8010e"
    replacement: "Version: 0.20.1+conda"
    count: 1
  - reason: Its list of files follows.
    file: torchvision-0.20.1a0+9f8010e.dist-info/RECORD
    match: 0.20.1a0+9f8010e.dist-info
    replacement: 0.20.1+conda.dist-info
    count: 8
  - reason: So does its folder.
    file: torchvision-0.20.1a0+9f8010e.dist-info
    rename: torchvision-0.20.1+conda.dist-info
  - reason: The same for torchaudio, which pip could not tell from PyPI's.
    file: torchaudio-2.5.1.dist-info/METADATA
    match: "Version: 2.5.1"
    replacement: "Version: 2.5.1+conda"
    count: 1
  - reason: Its list of files follows.
    file: torchaudio-2.5.1.dist-info/RECORD
    match: 2.5.1.dist-info
    replacement: 2.5.1+conda.dist-info
    count: 8
  - reason: So does its folder.
    file: torchaudio-2.5.1.dist-info
    rename: torchaudio-2.5.1+conda.dist-info
pip_constraints: [numpy<3, torch==2.5.1+conda, torchaudio==2.5.1+conda, torchvision==0.20.1+conda]
for_cc:
  3.0-3.7:
    notes: ["No card has run its [pairing with cuDNN 8.7](images.md#pytorch-251)."]
    lacks: [product of two sparse COO tensors on a Kepler card.]
    conda_left_out:
      cudnn: cuDNN 9 has no code for Kepler.
      libcudnn: cuDNN 9's libraries.
      libcudnn-dev: cuDNN 9's headers.
      nccl: from 2.23 it needs memory pools, which Kepler lacks, and the packages' solve admits no older one.
    conda_libraries: [nccl=2.22.3.1=hee583db_0]
    cudnn_forwarding:
      major: 9
      renamed:
        # One argument's enum has a new name, and the same values.
        cudnnSetCTCLossDescriptor_v9: cudnnSetCTCLossDescriptor_v8
    environment:
      - kepler
      - PYTORCH_SKIP_CUDNN_COMPATIBILITY_CHECK: "1"
    installed_edits:
      - reason: A Kepler GeForce does not tell NVML its processes, so a full card would raise an assertion, not OutOfMemoryError.
        file: torch/lib/libc10_cuda.so
        match: libnvidia-ml.so.1
        replacement: libnvidia-no.so.1
        count: 1
      - cudnn-switch
