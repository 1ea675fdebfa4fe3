# The images, for each compute capability. matrix/ holds the releases and the parts that they combine.
# docs/matrix.md describes the keys, and CONTRIBUTING.md how to add a release.
format: 2

images:
  "3.5":
    - framework: cuda
      version: "11.8"
      os: [debian12, ubuntu22.04]
      cuda: "11.8"
      python: "3.10"
      default: true
    - framework: tensorflow
      version: 2.14.1
      os: [debian12, ubuntu22.04]
      cuda: "11.8"
      cudnn: 8.7.0.84
      python: "3.10"
      default: true
    - framework: torch
      version: 1.13.1
      os: [debian12, ubuntu22.04]
      cuda: "11.8"
      cudnn: 8.7.0.84
      python: "3.10"
    - framework: torch
      version: 2.5.1
      os: [debian12, ubuntu22.04]
      cuda: "11.8"
      cudnn: 8.7.0.84
      python: "3.10"
      default_for: "3.7"
    - framework: tensorflow
      version: 1.15.5
      os: [ubuntu22.04, debian12]
      cuda: "10.0"
      cudnn: 7.6.5
      python: "3.7"
    - framework: tensorflow
      version: 1.12.0
      os: ubuntu22.04
      cuda: "9.0"
      cudnn: 7.6.5
      python: "3.6"
    - framework: tensorflow
      version: 0.8.0
      os: ubuntu22.04
      cuda: "7.5"
      cudnn: "4.0"
      python: "3.4"
    - framework: torch
      version: 2.6.0
      os: [debian12, ubuntu22.04]
      cuda: "11.8"
      cudnn: 8.7.0.84
      python: "3.12"
      default: true
    - framework: torch
      version: 2.1.2
      os: ubuntu22.04
      cuda: "11.8"
      cudnn: 8.7.0.84
      python: "3.10"
    - framework: torch
      version: 1.4.0
      os: ubuntu22.04
      cuda: "9.2"
      cudnn: 7.6.5
      python: "3.8"
    - framework: torch
      version: 1.1.0
      os: [ubuntu22.04, debian12]
      cuda: "9.0"
      cudnn: 7.5.1
      python: "3.7"
    - {framework: cupy, version: 12.3.0, os: [debian12, ubuntu22.04], cuda: "11.8", python: "3.10"}
    - {framework: llama.cpp, version: 1.0.0, os: debian12, cuda: "11.8", default: true}
    - {framework: llama.cpp, version: b9222, os: debian12}
    - {framework: whisper.cpp, version: 1.8.5, os: debian12, cuda: "11.8", default: true}
  "3.0":
    - framework: cuda
      version: "10.2"
      os: [ubuntu22.04, debian12]
      cuda: "10.2"
      python: "3.10"
      default: true
    - framework: cuda
      version: "10.1"
      os: ubuntu22.04
      cuda: "10.1"
      python: "3.10"
    - framework: cupy
      version: 12.3.0
      os: [ubuntu22.04, debian12]
      cuda: "10.2"
      python: "3.10"
      default: true
    - framework: tensorflow
      version: 1.4.1
      os: ubuntu22.04
      cuda: "8.0"
      cudnn: "6.0"
      python: "3.6"
      default: true
    - framework: tensorflow
      version: 2.3.4
      os: ubuntu22.04
      cuda: "10.1"
      cudnn: 7.6.5
      python: "3.8"
      on_request: true
    - framework: torch
      version: 1.9.1
      os: ubuntu22.04
      cuda: "10.2"
      cudnn: 7.6.5
      python: "3.8"
      default: true
    - framework: torch
      version: 1.13.1
      os: [ubuntu22.04, debian12]
      cuda: "10.2"
      cudnn: 7.6.5
      python: "3.10"
      experimental: No run of this release on a card of compute capability 3.0 is known.
    - framework: torch
      version: 1.10.2
      os: ubuntu22.04
      cuda: "10.2"
      cudnn: 7.6.5
      python: "3.8"
    - framework: torch
      version: 1.6.0
      os: ubuntu20.04
      cuda: "10.1"
      cudnn: 7.6.5
      python: "3.8"
    - {framework: llama.cpp, version: b9222, os: debian12, default: true}
  "3.7":
    - framework: torch
      version: 2.0.1
      os: [ubuntu22.04, debian12]
      cuda: "11.7"
      cudnn: 8.5.0.96
      python: "3.10"
