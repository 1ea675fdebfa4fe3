/* CUDA 11 widened an image's pitches to 64 bits. 10.2 would read a pitch of 0 for the second colour. */
#ifndef LEGACY_GPU_NVJPEG_10_2_IMAGE_H
#define LEGACY_GPU_NVJPEG_10_2_IMAGE_H

static inline nvjpegStatus_t decode_of_cuda_10_2(nvjpegHandle_t handle, nvjpegJpegState_t state,
                                                 const unsigned char *data, size_t length, nvjpegOutputFormat_t format,
                                                 nvjpegImage_t *image, cudaStream_t stream) {
    struct {
        unsigned char *channel[NVJPEG_MAX_COMPONENT];
        unsigned pitch[NVJPEG_MAX_COMPONENT];
    } old;
    for (int at = 0; at < NVJPEG_MAX_COMPONENT; at++) {
        old.channel[at] = image->channel[at];
        old.pitch[at] = (unsigned)image->pitch[at];
    }
    return nvjpegDecode(handle, state, data, length, format, (nvjpegImage_t *)(void *)&old, stream);
}

#define nvjpegDecode decode_of_cuda_10_2

#endif
