/* Answers at the offsets of CUDA 10.2, as the generated bindings of rust-cuda/cuda-sys list them. No header is used. */
#include <string.h>

/* Each word of the 712 bytes holds its own offset. */
int cudaGetDeviceProperties(int *words, int device) {
    for (int offset = 0; offset < 712; offset += 4) words[offset / 4] = offset;
    return device == 0 ? 0 : 101;
}

int cudaPointerGetAttributes(char *bytes, const void *pointer) {
    for (int offset = 0; offset < 40; offset += 4) memcpy(bytes + offset, &offset, 4);
    return pointer ? 0 : 1;
}

/* torchvision 0.13.1's wheel for CUDA 10.2 writes four pointers, and from offset 32 four pitches of 4 bytes. */
int nvjpegDecode(void *handle, void *state, const char *data, size_t length, int format, char **image, void *stream) {
    for (int colour = 0; colour < 3; colour++) memcpy(image[colour], (char *)image + 32 + 4 * colour, 4);
    return length + format;
}
