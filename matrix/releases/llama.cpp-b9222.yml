summary: llama.cpp with its server and web page, for Vulkan, from conda-forge
kind: conda
supports: {driver: "470"}
disk_gib: 6
# Despite its name, this build has the Vulkan backend.
conda: [llama.cpp=9222=cpu_mkl_h261e0c4_0]
driver_capabilities: [compute, utility, graphics]
in_place_of_audit: Its Vulkan shaders are compared with the CPU on Mesa's software driver.
lacks:
  - AVX in its CPU backend, so layers that do not fit on the card are slow.
variants:
  debian12:
    # NVIDIA's Vulkan driver loads these.
    runtime_apt: [libegl1, libx11-6, libxext6]
