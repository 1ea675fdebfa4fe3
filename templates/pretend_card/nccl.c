/* NCCL's collectives, between devices of one process or of several. A message to another thread is a file. */
#include "card.h"
#include <dlfcn.h>
#include <math.h>
#include <unistd.h>

#define MOST_RANKS 16
#define ALL -1
#define NOBODY -2
/* From this release, starting a communicator creates a memory pool. */
#define FIRST_WITH_POOL 22300
enum { SUM, PRODUCT, MAXIMUM, MINIMUM, AVERAGE, SIDE_BY_SIDE = -1, INVALID_USAGE = 5 };
enum { INT8, UINT8, INT32, UINT32, INT64, UINT64, HALF, FLOAT, DOUBLE, BFLOAT16 };
static const size_t widths[] = {1, 1, 4, 4, 8, 8, 2, 4, 8, 2};

typedef struct { char folder[128]; } Id;
typedef struct { Id id; int ranks, rank; long sent[MOST_RANKS], received[MOST_RANKS]; } Group;
typedef struct Message { char path[200]; const char *values; size_t size; struct Message *next; } Message;
/* What one rank awaits from a collective: a part from each rank in `from`, which has no values until it is found. */
typedef struct Receipt {
    int ranks, from; char *to; size_t count; int type, how; Message parts[MOST_RANKS]; struct Receipt *next;
} Receipt;
static __thread Message *unsent;
static __thread Receipt *waiting, **last;
static __thread int depth;

static long double load(const void *values, size_t at, int type) {
    switch (type) {
#define CASES(DO) DO(INT8, int8_t) DO(UINT8, uint8_t) DO(INT32, int32_t) DO(UINT32, uint32_t) DO(INT64, int64_t) \
    DO(UINT64, uint64_t) DO(FLOAT, float) DO(DOUBLE, double)
#define LOAD(name, C) case name: return ((const C *)values)[at];
        CASES(LOAD)
    }
    unsigned bits = ((const uint16_t *)values)[at], fraction_bits = type == HALF ? 10 : 7, bias = type == HALF ? 15 : 127;
    unsigned exponent = (bits & 0x7fff) >> fraction_bits, fraction = bits & ((1 << fraction_bits) - 1);
    double size = ldexp(fraction + (exponent ? 1 << fraction_bits : 0), (exponent ?: 1) - bias - fraction_bits);
    if (exponent == 2 * bias + 1) size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static void store(void *values, size_t at, int type, long double value) {
    switch (type) {
#define STORE(name, C) case name: ((C *)values)[at] = value; return;
        CASES(STORE)
    }
    int fraction_bits = type == HALF ? 10 : 7, bias = type == HALF ? 15 : 127, infinity = (2 * bias + 1) << fraction_bits;
    double size = fabs(value), exponent = fmax(logb(size), 1 - bias);
    double bits = isinf(size) ? infinity : rint(ldexp(size, fraction_bits - exponent)) + ldexp(exponent + bias - 1, fraction_bits);
    ((uint16_t *)values)[at] = isnan(size) ? 0x7fff : !!signbit(value) << 15 | (int)fmin(bits, infinity);
}

/* DataParallel sums the whole model over a K80's halves at each step, which the general loop takes seconds for. */
static void add_pair(void *to, const void *first, const void *second, size_t count, int type) {
    if (type == FLOAT)
#pragma omp simd
        for (size_t at = 0; at < count; at++) ((float *)to)[at] = ((float *)first)[at] + ((float *)second)[at];
    else
#pragma omp simd
        for (size_t at = 0; at < count; at++) {
            union { uint32_t bits; float value; } a = {(uint32_t)((uint16_t *)first)[at] << 16},
                                                  b = {(uint32_t)((uint16_t *)second)[at] << 16};
            a.value += b.value;
            ((uint16_t *)to)[at] = isnan(a.value) ? 0x7fff : (a.bits + 0x7fff + (a.bits >> 16 & 1)) >> 16;
        }
}

static int is_among(int rank, int ranks) { return ranks == ALL || ranks == rank; }

static void post(Message *message) {
    char draft[208];
    sprintf(draft, "%s.draft", message->path);
    FILE *file = fopen(draft, "w");
    if (!file || fwrite(message->values, 1, message->size, file) != message->size || fclose(file)) perror(draft), abort();
    rename(draft, message->path);
}

static void *fetch(Message *part, void *to) {
    if (part->values) return part->values == to ? to : memmove(to, part->values, part->size);
    FILE *file;
    while (!(file = fopen(part->path, "r"))) usleep(500);
    if (fread(to, 1, part->size, file) != part->size) fputs("The ranks of a collective disagree on its size.\n", stderr), abort();
    return fclose(file), unlink(part->path), to;
}

static char *place_of(Receipt *receipt, int rank) {
    return receipt->to + (receipt->how == SIDE_BY_SIDE && receipt->from == ALL) * rank * receipt->parts[rank].size;
}

static int overwrites(Receipt *receipt, int rank, Message *message) {
    Message *part = receipt->parts + rank;
    char *place = place_of(receipt, rank);
    int stays = receipt->how == SIDE_BY_SIDE && part->values == place;
    return part->size && !stays && place < message->values + message->size && message->values < place + part->size;
}

/* A message that this thread awaits too is read where it lies, unless a result may land there first. */
static void deliver(Message *message) {
    Message *awaited = NULL;
    for (Receipt *receipt = waiting; receipt; receipt = receipt->next)
        for (int rank = 0; rank < receipt->ranks; rank++) {
            if (overwrites(receipt, rank, message)) return post(message);
            if (!strcmp(receipt->parts[rank].path, message->path)) awaited = receipt->parts + rank;
        }
    if (awaited && awaited->size == message->size) awaited->values = message->values;
    else post(message);
}

static void combine(Receipt *receipt) {
    Message *parts = receipt->parts;
    int type = receipt->type, how = receipt->how;
    if (how == SUM && receipt->ranks == 2 && (type == FLOAT || type == BFLOAT16))
        return add_pair(receipt->to, parts[0].values, parts[1].values, receipt->count, type);
    for (size_t at = 0; at < receipt->count; at++) {
        long double a = load(parts[0].values, at, type);
        for (int rank = 1; rank < receipt->ranks; rank++) {
            long double b = load(parts[rank].values, at, type);
            a = how == PRODUCT ? a * b : how == MAXIMUM ? fmaxl(a, b) : how == MINIMUM ? fminl(a, b) : a + b;
        }
        store(receipt->to, at, type, how == AVERAGE ? a / receipt->ranks : a);
    }
}

static void receive(Receipt *receipt) {
    void *fetched[MOST_RANKS] = {0};
    for (int rank = 0; rank < receipt->ranks; rank++) {
        Message *part = receipt->parts + rank;
        if (!is_among(rank, receipt->from)) continue;
        if (receipt->how == SIDE_BY_SIDE) fetch(part, place_of(receipt, rank));
        else if (!part->values) part->values = fetched[rank] = fetch(part, malloc(part->size));
    }
    if (receipt->how != SIDE_BY_SIDE) combine(receipt);
    for (int rank = 0; rank < receipt->ranks; rank++) free(fetched[rank]);
}

/* One thread may speak for several ranks, so a group's messages are all sent before any is awaited. */
int ncclGroupStart(void) { return depth++, 0; }
int ncclGroupEnd(void) {
    if (--depth) return 0;
    for (Message *done; (done = unsent); free(done)) deliver(done), unsent = done->next;
    for (Receipt *done; (done = waiting); free(done)) receive(done), waiting = done->next;
    return 0;
}

/* Sends `count` values to the ranks `to`, each `step` values further on, and takes as many from the ranks `from`. */
static int exchange(const char *name, Group *group, size_t count, int type, int how, const char *sent, size_t step,
                    int to, char *received, int from) {
    called(name, 0, NULL);
    if (how > AVERAGE || type > BFLOAT16) return pretend_refuse(name), INVALID_USAGE;
    if (!count) return 0;
    ncclGroupStart();
    if (!waiting) last = &waiting;
    Receipt *receipt = *last = malloc(sizeof *receipt);
    *receipt = (Receipt){group->ranks, from, received, count, type, from == NOBODY ? SIDE_BY_SIDE : how};
    last = &receipt->next;
    for (int rank = 0; rank < group->ranks; rank++) {
        Message *part = receipt->parts + rank;
        Message message = {"", sent + rank * step * widths[type], count * widths[type], unsent};
        if (rank == group->rank && is_among(rank, to) && is_among(rank, from)) {
            *part = message;
            continue;
        }
        if (is_among(rank, to)) {
            sprintf(message.path, "%s/%d-%d-%ld", group->id.folder, group->rank, rank, group->sent[rank]++);
            *(unsent = malloc(sizeof message)) = message;
        }
        if (is_among(rank, from)) {
            sprintf(part->path, "%s/%d-%d-%ld", group->id.folder, rank, group->rank, group->received[rank]++);
            part->size = message.size;
        }
    }
    return ncclGroupEnd();
}

#define COLLECTIVE const char *sent, char *received, size_t count, int type
#define EXCHANGE(...) exchange(__func__, group, count, type, __VA_ARGS__)
int ncclAllReduce(COLLECTIVE, int how, Group *group) { return EXCHANGE(how, sent, 0, ALL, received, ALL); }
int ncclReduceScatter(COLLECTIVE, int how, Group *group) { return EXCHANGE(how, sent, count, ALL, received, ALL); }
int ncclAllGather(COLLECTIVE, Group *group) { return EXCHANGE(SIDE_BY_SIDE, sent, 0, ALL, received, ALL); }
int ncclReduce(COLLECTIVE, int how, int root, Group *group) {
    return EXCHANGE(how, sent, 0, root, received, group->rank == root ? ALL : NOBODY);
}
int ncclBroadcast(COLLECTIVE, int root, Group *group) {
    return EXCHANGE(SIDE_BY_SIDE, sent, 0, group->rank == root ? ALL : NOBODY, received, root);
}
int ncclBcast(char *values, size_t count, int type, int root, Group *group) {
    return ncclBroadcast(values, values, count, type, root, group);
}
int ncclSend(const char *sent, size_t count, int type, int to, Group *group) {
    return EXCHANGE(SIDE_BY_SIDE, sent, 0, to, NULL, NOBODY);
}
int ncclRecv(char *received, size_t count, int type, int from, Group *group) {
    return EXCHANGE(SIDE_BY_SIDE, NULL, 0, NOBODY, received, from);
}

int ncclGetUniqueId(Id *id) {
    snprintf(id->folder, sizeof id->folder, "%s.XXXXXX", trace_file());
    return mkdtemp(id->folder) ? 0 : INVALID_USAGE;
}

static int join(Group **group, int ranks, Id id, int rank) {
    void *real = dlopen("libnccl.so.2", RTLD_LAZY | RTLD_NOLOAD);
    int version = 0;
    if (real) ((int (*)(int *))dlsym(real, "ncclGetVersion"))(&version);
    if (version >= FIRST_WITH_POOL) trace("call cudaMemPoolCreate");
    if (ranks > MOST_RANKS) return INVALID_USAGE;
    return *group = malloc(sizeof **group), **group = (Group){id, ranks, rank}, 0;
}
int ncclCommInitRank(Group **group, int ranks, Id id, int rank) { return CALLED(ranks), join(group, ranks, id, rank); }
int ncclCommInitRankConfig(Group **group, int ranks, Id id, int rank) { return ncclCommInitRank(group, ranks, id, rank); }
int ncclCommInitAll(Group **groups, int ranks) {
    Id id;
    int error = ncclGetUniqueId(&id);
    for (int rank = 0; rank < ranks; rank++) error = error ?: ncclCommInitRank(groups + rank, ranks, id, rank);
    return error;
}
int ncclCommCount(Group *group, int *ranks) { return *ranks = group->ranks, 0; }
int ncclCommUserRank(Group *group, int *rank) { return *rank = group->rank, 0; }
int ncclCommGetAsyncError(Group *group, int *error) { return *error = 0, 0; }
const char *ncclGetLastError(void) { return ""; }
int ncclCommAbort(void) { return 0; }
int ncclCommFinalize(void) { return 0; }
