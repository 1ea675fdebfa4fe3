# Settings of a framework in its image that several releases share.
kepler:
  # cuBLASLt and cuDNN's graph API are made for newer cards.
  DISABLE_ADDMM_CUDA_LT: "1"
  TORCH_CUDNN_V8_API_DISABLED: "1"

no-triton:
  # Triton needs compute capability 7.0, and no image holds it.
  TORCHDYNAMO_DISABLE: "1"

no-addr2line:
  # PyTorch forks for this tool to name the frames of a C++ traceback, and hangs where it is missing.
  TORCH_DISABLE_ADDR2LINE: "1"

no-hub-kernels:
  # Transformers would download compiled kernels by itself. They are made for newer cards, and no audit has seen them.
  USE_HUB_KERNELS: "NO"
