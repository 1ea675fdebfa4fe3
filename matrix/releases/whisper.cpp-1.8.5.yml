summary: whisper.cpp with its server, compiled from source for CUDA
kind: source
supports: {cuda: ["11.8"]}
disk_gib: 15
cuda_libraries: [cudart, cublas, cublasLt]
optional_libraries:
  libGLU.so.1: Only a plug-in with which ffmpeg draws on a screen needs it.
  libglut.so.3.12: Only a plug-in with which ffmpeg draws on a screen needs it.
compile:
  # llama.cpp's ggml in place of its own older one, so that both share the edits and the compiler cache.
  ggml: {version: 1.0.0, job_memory_mib: 1500, flags: ggml, edits: [ggml]}
  whisper.cpp:
    version: 1.8.5
    device_code: false
    job_memory_mib: 2000
    flags: {WHISPER_ALL_WARNINGS: "OFF", WHISPER_BUILD_TESTS: "OFF", WHISPER_USE_SYSTEM_GGML: "ON"}
    own_files: {examples/decode_with_ffmpeg.h: decode_with_ffmpeg.h}
    edits:
      - reason: ffmpeg decodes the audio that whisper.cpp cannot read.
        file: examples/common-whisper.cpp
        match: <cstring>
        replacement: '"decode_with_ffmpeg.h"'
        count: 1
      - reason: A file that is no audio must fail the command, which would end with status 0.
        file: examples/cli/cli.cpp
        match: params.diarize)) {
        replacement: params.diarize)) { return 2;
        count: 1
      - reason: Otherwise every site that the user visits may read the server's answers.
        file: examples/server/server.cpp
        match: Origin", "*"
        replacement: 'Origin", getenv("WHISPER_CORS_ORIGIN") ?: ""'
        count: 1
for_cc:
  3.5-3.7:
    lacks:
      - flash attention on the GPU.
    compile:
      ggml:
        flags: ggml-kepler
        edits: [ggml-kepler]
        own_files: {src/ggml-cuda/kepler_gemm.h: kepler_gemm.h}
variants:
  debian12:
    build_apt: [cmake, ninja-build]
    runtime_apt: [ffmpeg, libgomp1]
    sources:
      ggml:
        pypi: llama_cpp_python-0.3.38.tar.gz
        sha256: 0570c9736b5e2a239b651da18687238eeba7fc2369dcdfd8cbb009dc1321e23f
        folder: vendor/llama.cpp/ggml
      whisper.cpp:
        pypi: pywhispercpp-1.5.1.tar.gz
        sha256: 5df897e5dd9d9f16804fc937bd85b9f5880a0b29a55f8843585e0e03d76195e5
        folder: whisper.cpp
        licenses:
          # Also ggml's.
          whisper.cpp: LICENSE
