# The MiB that a process pays for CUDA itself, by the prefix of a library's functions. Driver 470 puts all of a
# library's code on the card at its first use. The figures are the sizes of the sm_35 code and constants in the
# 2.5.1 image.
context_mib:
  # PyTorch's kernels take 218. The rest is from a K80's out-of-memory message (issue 2436 of lllyasviel/Fooocus).
  cuda: 345
  cublas: 39
  cudnn: 136
  # With MAGMA, which PyTorch loads together with it.
  cusolver: 181
  cusparse: 28
  nccl: 25
  curand: 4
  cufft: 3
context_doubt_mib: 100

# The MiB of each of a Kepler card's devices. A GeForce may have been sold with other sizes too.
# A Tesla's are what is left with ECC on.
cards:
  GeForce GT 650M: [1024]
  GeForce GT 710: [2048]
  GeForce GT 720: [1024]
  GeForce GT 730: [2048]
  GeForce GT 740: [2048]
  GeForce GT 750M: [2048]
  GeForce GTX 650: [1024]
  GeForce GTX 650 Ti: [1024]
  GeForce GTX 660: [2048]
  GeForce GTX 660 Ti: [2048]
  GeForce GTX 670: [2048]
  GeForce GTX 680: [2048]
  GeForce GTX 690: [2048, 2048]
  GeForce GTX 760: [2048]
  GeForce GTX 770: [2048]
  GeForce GTX 780: [3072]
  GeForce GTX 780 Ti: [3072]
  GeForce GTX TITAN: [6144]
  GeForce GTX TITAN Black: [6144]
  GeForce GTX TITAN Z: [6144, 6144]
  GeForce 920M: [2048]
  Quadro K600: [1024]
  Quadro K1100M: [2048]
  Quadro K2000: [2048]
  Quadro K2100M: [2048]
  Quadro K4000: [3072]
  Quadro K4200: [4096]
  Quadro K5000: [4096]
  Quadro K5200: [8192]
  Quadro K6000: [12288]
  Tesla K20: [4743]
  Tesla K20X: [5700]
  Tesla K40: [11441]
  Tesla K80: [11441, 11441]
