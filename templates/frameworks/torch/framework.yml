title: PyTorch
rank: 10
kinds: [wheel, conda, source]
module: torch
command: python
switches: [BLAS, BUILD_*, FORCE_CUDA, ONNX_NAMESPACE, TORCHVISION_USE_*, USE_*]
settings: [DISABLE_ADDMM_CUDA_LT, NCCL_*, PYTORCH_*, TORCH*, USE_HUB_KERNELS]
builders: [cmake, extension, findcuda]
reads: [conda_libraries, magma, upstream_tests]
checks:
  must_pass:
    - libraries
    - architecture
    - elementwise
    - reduction
    - sort
    - indexing
    - matmul
    - convolution-no-cudnn
    - batch-norm
    - rnn
    - gru
    - ctc-loss
    - attention
    - linear-algebra
    - torchscript
    - training
    - bfloat16
    - memory
    - out-of-memory
  may_skip:
    - convolution
    - fft
    - magma
    - nms
    - roi-align
    - image-decoding
    - torchaudio
    - detector
    - large-matmul
    - half-matmul
    - torch-compile
    - data-parallel
    - distributed
