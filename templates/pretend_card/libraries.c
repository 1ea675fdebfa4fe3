/* The questions that frameworks put to NVIDIA's math libraries. All other calls are only written down. */
#include "card.h"

/* A function that answers in one of its arguments, which are named by letter. */
#define ANSWER(name, type, argument, value) int name(MANY) { CALLED(a, b, c); return *(type *)argument = value, 0; }
#define WORKSPACE(name, argument) ANSWER(name, size_t, argument, 1024)
/* The same for each type of number. Some functions have another name for complex ones. */
#define FOUR(library, real, complex, argument, value) \
    ANSWER(library##S##real, int, argument, value) ANSWER(library##D##real, int, argument, value) \
    ANSWER(library##C##complex, int, argument, value) ANSWER(library##Z##complex, int, argument, value)
#define SOLVERS(real, complex, argument) FOUR(cusolverDn, real##_bufferSize, complex##_bufferSize, argument, 1024)
#define SOLVER(name, argument) SOLVERS(name, name, argument)
#define GENERIC_SOLVER(name, on_card, on_host) \
    int cusolverDnX##name##_bufferSize(MANY) { CALLED(a); return *(size_t *)on_card = 1024, *(size_t *)on_host = 0, 0; }

ANSWER(cublasGetMathMode, int, b, 0)
ANSWER(cublasGetPointerMode_v2, int, b, 0)
ANSWER(cublasLtMatmulAlgoGetHeuristic, int, j, 1)
FOUR(cublas, gelsBatched, gelsBatched, j, 0)
FOUR(cublas, geqrfBatched, geqrfBatched, g, 0)
FOUR(cublas, getrsBatched, getrsBatched, j, 0)
ANSWER(cusparseSpMatGetSize, int64_t, d, 0)
WORKSPACE(cusparseSDDMM_bufferSize, k)
WORKSPACE(cusparseSpMM_bufferSize, k)
WORKSPACE(cusparseSpMV_bufferSize, j)
/* CUDA 10's product of two sparse matrices, which has more arguments than MANY. */
int cusparseScsrgemm2_bufferSizeExt(MANY, word s, size_t *size) { return CALLED(a), *size = 1024, 0; }
int cusparseDcsrgemm2_bufferSizeExt(MANY, word s, size_t *size) { return CALLED(a), *size = 1024, 0; }
int cusparseXcsrgemm2Nnz(MANY, int *entries) { return CALLED(a), *entries = 0, 0; }
ANSWER(cufftCreate, int, a, 1)
WORKSPACE(cufftXtMakePlanMany, m)
SOLVER(getrf, f)
SOLVER(potrf, f)
SOLVER(gesvd, d)
SOLVER(gesvdj, m)
SOLVER(gesvdjBatched, l)
SOLVER(geqrf, f)
SOLVER(sytrf, e)
SOLVERS(orgqr, ungqr, h)
SOLVERS(ormqr, unmqr, l)
SOLVERS(syevd, heevd, h)
SOLVERS(syevj, heevj, h)
SOLVERS(syevjBatched, heevjBatched, h)
GENERIC_SOLVER(geqrf, k, l)
GENERIC_SOLVER(potrf, i, j)
GENERIC_SOLVER(syevd, l, m)
GENERIC_SOLVER(sytrs, l, m)

WORKSPACE(cudnnDropoutGetStatesSize, b)
WORKSPACE(cudnnGetBatchNormalizationBackwardExWorkspaceSize, k)
WORKSPACE(cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize, i)
WORKSPACE(cudnnGetBatchNormalizationTrainingExReserveSpaceSize, f)
WORKSPACE(cudnnGetCTCLossWorkspaceSize, i)
WORKSPACE(cudnnGetCTCLossWorkspaceSize_v8, f)
WORKSPACE(cudnnGetConvolutionBackwardDataWorkspaceSize, g)
WORKSPACE(cudnnGetConvolutionBackwardFilterWorkspaceSize, g)
WORKSPACE(cudnnGetConvolutionForwardWorkspaceSize, g)
WORKSPACE(cudnnGetRNNTrainingReserveSize, e)
WORKSPACE(cudnnGetRNNWorkspaceSize, e)
int cudnnGetRNNTempSpaceSizes(MANY) { return *(size_t *)e = 1024, f ? *(size_t *)f = 1024 : 0, 0; }

typedef struct { int algo, status; float time; size_t memory; int determinism, mathType, reserved[3]; } Performance;
#define ONE_ALGORITHM(name, count, results) \
    int name(MANY) { CALLED(a); return *(int *)count = 1, *(Performance *)results = (Performance){1, 0, 1, 0, 1}, 0; }
ONE_ALGORITHM(cudnnGetConvolutionForwardAlgorithm_v7, g, h)
ONE_ALGORITHM(cudnnGetConvolutionBackwardDataAlgorithm_v7, g, h)
ONE_ALGORITHM(cudnnGetConvolutionBackwardFilterAlgorithm_v7, g, h)
ONE_ALGORITHM(cudnnFindConvolutionForwardAlgorithmEx, j, k)
ONE_ALGORITHM(cudnnFindConvolutionBackwardDataAlgorithmEx, j, k)
ONE_ALGORITHM(cudnnFindConvolutionBackwardFilterAlgorithmEx, j, k)

/* PyTorch asks where each matrix of a recurrent network lies among its weights, and checks the answers' sizes. */
typedef struct { int type, count, sizes[8]; } Tensor;
typedef struct { int mode, directions, type, inputs, hidden, outputs, layers; } Network;

static int describe(Tensor *tensor, int type, int count, const int *sizes) {
    tensor->type = type, tensor->count = count;
    return memcpy(tensor->sizes, sizes, count * sizeof *sizes), 0;
}
static int tell(Tensor *tensor, int *type, int *count, int *sizes) {
    *type = tensor->type, *count = tensor->count;
    return memcpy(sizes, tensor->sizes, tensor->count * sizeof *sizes), 0;
}
int cudnnSetTensorNdDescriptor(MANY) { return CALLED(a, b), describe((Tensor *)a, b, c, (int *)d); }
int cudnnSetFilterNdDescriptor(MANY) { return CALLED(a, b), describe((Tensor *)a, b, d, (int *)e); }
int cudnnGetTensorNdDescriptor(MANY) { return tell((Tensor *)a, (int *)c, (int *)d, (int *)e); }
int cudnnGetFilterNdDescriptor(MANY) { return *(int *)d = 0, tell((Tensor *)a, (int *)c, (int *)e, (int *)f); }

int cudnnSetRNNDescriptor_v8(MANY) { return CALLED(a, b), *(Network *)a = (Network){c, 1 + (int)e, g, j, k, l, m}, 0; }
int cudnnSetRNNDescriptor_v6(MANY) {
    return CALLED(a, b, c, d, e, f, g, h, i), *(Network *)b = (Network){h, 1 + (int)g, j, 0, c, c, d}, 0;
}
int cudnnSetRNNProjectionLayers(MANY) { return ((Network *)b)->outputs = c, 0; }

/* Each layer has its matrices, those for its input first, then its biases, and then perhaps a projection.
 * Returns an offset in bytes. */
static size_t place(Network *net, int layer, int matrix, int is_bias, Tensor *tensor) {
    int gates = (int[]){1, 1, 4, 3}[net->mode], width = (int[]){4, 8, 2}[net->type];
    int wanted = matrix == 2 * gates ? 4 * gates : matrix + 2 * gates * is_bias;
    size_t offset = 0;
    for (int at = 0; at < net->layers * net->directions; at++)
        for (int part = 0; part < 4 * gates + (net->outputs != net->hidden); part++) {
            int inputs = at < net->directions ? net->inputs : net->outputs * net->directions;
            int columns = part < gates ? inputs : part < 2 * gates || part == 4 * gates ? net->outputs : 1;
            if (at == layer && part == wanted)
                return describe(tensor, net->type, 3, (int[]){1, net->hidden, columns}), offset;
            offset += (size_t)net->hidden * columns * width;
        }
    return offset;
}
static Network *fed_with(word net, word input) {
    return ((Network *)net)->inputs = ((Tensor *)input)->sizes[1], (Network *)net;
}
ANSWER(cudnnGetRNNWeightSpaceSize, size_t, c, place((Network *)b, -1, 0, 0, NULL))
ANSWER(cudnnGetRNNParamsSize, size_t, d, place(fed_with(b, c), -1, 0, 0, NULL))
ANSWER(cudnnGetRNNLinLayerMatrixParams, word, i, f + place(fed_with(b, d), c, g, 0, (Tensor *)h))
ANSWER(cudnnGetRNNLinLayerBiasParams, word, i, f + place(fed_with(b, d), c, g, 1, (Tensor *)h))
int cudnnGetRNNWeightParams(MANY) {
    if (h) *(word *)h = e + place((Network *)b, c, f, 0, (Tensor *)g);
    if (j) *(word *)j = e + place((Network *)b, c, f, 1, (Tensor *)i);
    return 0;
}
