/* What a back end gives the replay driver: memory, streams, kernels and messages on one device.
 *
 * A worker program is the driver linked with one back end. Back ends, and the checks that run
 * them, are plain C without GLib, so that they build where there is only the vendor's toolkit.
 * Nothing here returns an error: a back end that cannot go on calls sim_backend_fail(). */
#pragma once

#include <stddef.h>

#include "core/collective.h"
#include "core/kernel.h"

enum { SIM_MAX_LAUNCH_INPUTS = 6, SIM_MAX_LAUNCH_OUTPUTS = 3 };

/* Device memory, aligned to 256 bytes. The type is never SIM_TF32: that is stored as SIM_FP32. */
typedef struct {
    void *data;
    SimDtype dtype;
} SimArray;

/* A kernel and its operands, all row-major. Unused operands are NULL.
 *
 *   function          inputs                        outputs
 *   MATMUL            A[m,k] B[n,k]                 C[m,n] = A B' / sqrt(k)
 *     backward        A[m,k] B[k,n]                 C = A B / sqrt(k)
 *   WEIGHT_GRADIENT   A[k,m] B[k,n]                 C = A' B / sqrt(k) + C / 2
 *     Each has @batch of those in a row. In fp8, A and B always lie as in the forward MATMUL.
 *   ATTENTION         q[b,s,heads,d] k[b,t,kv,d]    out[b,s,heads,e], lse[b,heads,s] in fp32
 *                     v[b,t,kv,e]
 *     backward        dout q k v out lse            dq dk dv
 *     Scores are q k' / sqrt(d), and e is the value_dim. Query i sees keys i - window + 1 to i of
 *     t = s, or all of t = n_unmasked_keys.
 *   COLUMN_SUM        x[rows,columns]               s[columns] = sum / sqrt(rows) + s / 2
 *   SQUARE_SUM        x[rows,columns]               s[1] = the mean square, in fp32
 *   EMBEDDING         table[depth,columns]          y[r] = table[sim_token(r, depth)]
 *     backward        dy[rows,columns]              table = table / 2, then each dy[r] added
 *   EMBEDDING_BAG     table[table_rows,columns]     y[b] = the sum of the rows of bag b's ids
 *     backward        dy[bags,columns]              table, state[table_rows,state_columns] in fp32
 *     formulas.h says which row and bag an id has. Each touched row is updated once, from the sum
 *     of dy over its ids: by sim_update_weight(), or sim_update_rowwise() if state_columns is 1.
 *   OPTIMIZER         gradients, in fp32            state, weights: see sim_update_weight()
 *     The state is @depth arrays of fp32 moments, then a master copy if the weights are narrower.
 *
 * The rest are in formulas.h: each is a map or a row kernel on arrays of rows x columns. */
typedef struct {
    SimKernel kernel;
    SimArray inputs[SIM_MAX_LAUNCH_INPUTS], outputs[SIM_MAX_LAUNCH_OUTPUTS];
    void *plan; /* from sim_backend_prepare() */
} SimLaunch;

typedef struct {
    int local_rank, n_local_ranks; /* on this machine */
    unsigned n_streams, n_events;
} SimBackendSetup;

typedef struct {
    char name[128];
    int64_t memory_bytes;
    int64_t free_bytes; /* for this rank */
    int64_t compute_units, tile;
    unsigned dtypes; /* a bit for each SimDtype that its matmuls take */
} SimBackendDevice;

typedef struct {
    int index, n_members; /* this rank is ranks[index] */
    const int *ranks;
} SimGroupSetup;

/* One message and its buffers. @size_bytes is as nccl-tests counts it. Where a collective's two
 * sides overlap, the smaller is the member's own part of the larger; those of an all-to-all or a
 * sendrecv never do. Member 0 is the root of a broadcast or a reduce. In a transfer, member 0 sends
 * to member 1, and the side that a member does not use is NULL. */
typedef struct {
    void *group; /* from sim_backend_connect() */
    void *send, *receive;
    int64_t size_bytes;
    SimDtype dtype;
} SimPayload;

/* Each back end defines what follows. Its memory, plans, streams and events last until the process
 * ends. Work on a stream runs in order, and a call that takes a stream may return before it has
 * run. */

/* Whether the device is one of the host's cores, and shares its memory. */
extern const bool sim_backend_runs_on_host;

SimBackendDevice sim_backend_open(const SimBackendSetup *setup);

void *sim_backend_allocate(int64_t size_bytes);
void *sim_backend_allocate_host(int64_t size_bytes); /* pinned, where that matters */

/* Between any two kinds of memory, which no stream may be using. Returns when it is done. */
void sim_backend_copy_now(void *to, const void *from, int64_t size_bytes);

/* A plan, which may be NULL, for every launch of this kernel with operands of these types.
 * Kernels run on stream 0, one at a time. */
void *sim_backend_prepare(const SimLaunch *launch);
void sim_backend_launch(const SimLaunch *launch);

/* Between the device and memory from sim_backend_allocate_host(), either way. */
void sim_backend_copy(unsigned stream, void *to, const void *from, int64_t size_bytes);
/* The stream waits for @function, which may run on another thread and calls no back end. */
void sim_backend_call_on_host(unsigned stream, void (*function)(void *), void *data);

/* Every member calls this, and all ranks connect their groups in one global order. */
void *sim_backend_connect(const SimGroupSetup *setup);
void sim_backend_disconnect_all(void);
void sim_backend_collective(unsigned stream, SimCollective collective, const SimPayload *payload);
void sim_backend_transfer(unsigned stream, const SimPayload *payloads,
                          unsigned n_payloads); /* at once */

/* An event happens when its stream gets to it. It can be recorded again once it has. */
void sim_backend_record(unsigned stream, unsigned event);
void sim_backend_wait(unsigned stream, unsigned event);
void sim_backend_synchronize(unsigned event);                         /* holds the host */
double sim_backend_elapsed_s(unsigned from_event, unsigned to_event); /* of two that happened */

typedef enum {
    SIM_BACKEND_FAILED = 1,  /* as exit statuses */
    SIM_BACKEND_REFUSED = 2, /* the user can mend it */
} SimBackendFailure;

/* The program defines these two for the back end. */

/* Copies @data of the group's first member to the others. */
void sim_backend_share(const SimGroupSetup *group, void *data, size_t size_bytes);

/* Reports the message and ends the job. */
void sim_backend_fail(SimBackendFailure failure, const char *format, ...)
    __attribute__((noreturn, format(printf, 2, 3)));
