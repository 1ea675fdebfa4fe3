summary: The official wheels of PyTorch, torchvision and torchaudio, which have code for the K80
kind: wheel
lacks:
  - compiler behind torch.compile.
  - FFmpeg, for video and for torchaudio's streams.
supports:
  cuda: ["11.7"]
  cudnn: "8.5"
  python: ["3.8", "3.9", "3.10", "3.11"]
  wheel_cc: ["3.7", "5.0", "6.0", "7.0"]
disk_gib: 14
bundled_cuda: [nvidia]
pip: [torch==2.0.1, torchaudio==2.0.2, torchvision==0.15.2, soundfile]
pip_constraints:
  - numpy<2
  - nvidia-cudnn-cu11==8.5.0.96
  - setuptools<70
environment: no-triton
for_cc:
  3.0-3.7:
    lacks: [product of two sparse COO tensors on a Kepler card.]
    environment: kepler
optional_libraries:
  libavcodec.so.58: torchaudio loads FFmpeg only for its streams, and reads files without it.
  libavdevice.so.58: torchaudio loads FFmpeg only for its streams, and reads files without it.
  libavfilter.so.7: torchaudio loads FFmpeg only for its streams, and reads files without it.
  libavformat.so.58: torchaudio loads FFmpeg only for its streams, and reads files without it.
  libavutil.so.56: torchaudio loads FFmpeg only for its streams, and reads files without it.
variants:
  debian12:
    runtime_apt: [libgomp1]
  ubuntu22.04:
    runtime_apt: [libgomp1]
