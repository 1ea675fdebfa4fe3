// Prints the offset from which each field was read, given old_runtime.c.
#include <cstddef>
#include <cstdio>

#include <cuda_runtime.h>
#include <nvjpeg.h>

#define SHOW(value) std::printf("%s %d\n", #value, (int)(size_t)(value))

int main() {
  cudaDeviceProp card;
  SHOW(cudaGetDeviceProperties(&card, 7));
  SHOW(cudaGetDeviceProperties(&card, 0));
  SHOW(card.totalGlobalMem), SHOW(card.major), SHOW(card.multiProcessorCount), SHOW(card.l2CacheSize);
  SHOW(card.maxThreadsPerMultiProcessor), SHOW(card.streamPrioritiesSupported), SHOW(card.globalL1CacheSupported);
  SHOW(card.localL1CacheSupported), SHOW(card.sharedMemPerMultiprocessor), SHOW(card.regsPerMultiprocessor);
  SHOW(card.sharedMemPerBlockOptin), SHOW(card.directManagedMemAccessFromHost), SHOW(card.persistingL2CacheMaxSize);

  struct {
    cudaPointerAttributes pointer;
    long after = -1;
  } guarded;
  cudaPointerAttributes &pointer = guarded.pointer;
  SHOW(cudaPointerGetAttributes(&pointer, nullptr));
  SHOW(cudaPointerGetAttributes(&pointer, &card));
  SHOW(pointer.type), SHOW(pointer.device), SHOW(pointer.devicePointer), SHOW(pointer.hostPointer), SHOW(guarded.after);

  // Each colour's plane gets the pitch that the library saw.
  int red, green, blue;
  nvjpegImage_t image = {{(unsigned char *)&red, (unsigned char *)&green, (unsigned char *)&blue}, {640, 320, 160}};
  SHOW(nvjpegDecode(0, 0, 0, 100, NVJPEG_OUTPUT_RGB, &image, 0));
  SHOW(red), SHOW(green), SHOW(blue);

  SHOW(sizeof(cudaFuncAttributes)), SHOW(offsetof(cudaFuncAttributes, maxThreadsPerBlock));
  SHOW(offsetof(cudaFuncAttributes, ptxVersion)), SHOW(offsetof(cudaFuncAttributes, preferredShmemCarveout));
}
