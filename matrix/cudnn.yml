# Each cuDNN release has a build for each CUDA.
#   for_cuda.CUDA         a download with headers and libraries; `lacks_license: true` if it has no licence text
#   conda_for_cuda.CUDA   a conda pin in its place
"4.0":
  for_cuda:
    "7.5":
      urls:
        - https://developer.download.nvidia.com/compute/redist/cudnn/v4/cudnn-7.0-linux-x64-v4.0-prod.tgz
      sha256: cd091763d5889f0efff1fbda83bade191f530743a212c6b0ecc2a64d64d94405
      lacks_license: true
"6.0":
  for_cuda:
    "8.0":
      urls:
        - https://developer.download.nvidia.com/compute/redist/cudnn/v6.0/cudnn-8.0-linux-x64-v6.0.tgz
      sha256: 9b09110af48c9a4d7b6344eb4b3e344daa84987ed6177d5c44319732f3bb7f9c
      lacks_license: true
7.6.5:
  for_cuda:
    "9.0":
      urls:
        - https://developer.download.nvidia.com/compute/redist/cudnn/v7.6.5/cudnn-9.0-linux-x64-v7.6.5.32.tgz
      sha256: bd0a4c0090d5b02feec3f195738968690cc2470b9bc6026e6fe8ff245cd261c8
  conda_for_cuda:
    "9.2": cudnn=7.6.5.32=h5754881_1
    "10.0": cudnn=7.6.5.32=ha8d7eb6_1
    "10.1": cudnn=7.6.5.32=hc0a50b0_1
    "10.2": cudnn=7.6.5.32=h01f27c4_1
8.7.0.84:
  for_cuda:
    "11.8":
      pypi: nvidia_cudnn_cu11-8.7.0.84-py3-none-manylinux1_x86_64.whl
      sha256: b3e062498fbbb1c1930435a6a454c1b41c903e1e65b7063bd2b4021e8285408e
      folder: nvidia/cudnn
