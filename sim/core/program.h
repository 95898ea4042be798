/* A program: what one rank does in a step, as one list in the host's issue order.
 *
 * Operations are stored once, and the list is a series of calls to runs of them, each for one
 * micro-batch and one unit of the model. Programs name communicators by slot, never by peer, so
 * that many ranks can share one. */
#pragma once

#include <glib.h>

#include "core/collective.h"
#include "core/dispatch.h"
#include "core/job/host.h"
#include "core/kernel.h"

enum {
    SIM_MAX_STREAMS = 32,
    SIM_STREAM_COMPUTE = 0,
    SIM_NO_EVENT = 0,
    SIM_NO_INDEX = -1, /* of a call that belongs to no micro-batch or to no unit */
};

#define SIM_STREAM_BIT(stream) (1U << (stream))
#define SIM_ALL_STREAMS G_MAXUINT32

typedef enum {
    SIM_MEMORY_WEIGHTS,
    SIM_MEMORY_GRADIENTS,
    SIM_MEMORY_OPTIMIZER,
    SIM_MEMORY_ACTIVATIONS,
    SIM_MEMORY_COMMUNICATION,
    SIM_N_MEMORY_KINDS,
} SimMemoryKind;

extern const char *const sim_memory_kind_names[];

/* How many instances of a buffer there can be. */
typedef enum {
    SIM_SCOPE_RESIDENT, /* one, alive before and after the step */
    SIM_SCOPE_STEP,     /* one */
    SIM_SCOPE_UNIT,     /* one for each unit */
    SIM_SCOPE_PASS,     /* one for each unit and micro-batch */
} SimBufferScope;

typedef struct {
    const char *name;
    SimMemoryKind kind;
    SimBufferScope scope;
    gint64 size_bytes;
    SimDtype dtype;
    SimTier tier;
} SimBuffer;

typedef enum {
    SIM_USE_READ = 1 << 0,
    SIM_USE_WRITE = 1 << 1,
    SIM_USE_ALLOCATE = 1 << 2, /* before the operation */
    SIM_USE_FREE = 1 << 3,     /* after it */
} SimUseFlags;

/* The instance is the one of the call's unit and micro-batch, plus the offsets. */
typedef struct {
    guint buffer;
    guint flags;
    gint unit_offset, microbatch_offset;
} SimBufferUse;

extern const char *const sim_collective_names[];

typedef enum {
    SIM_SLOT_GROUP,
    SIM_SLOT_SEND,
    SIM_SLOT_RECEIVE,
    SIM_SLOT_HOST, /* only inside the engines: a rank's offloads over one resource of its host */
} SimSlotRole;

/* What travels along an axis of a planned job, whatever its name. A schedule's file does not keep
 * it. */
typedef enum {
    SIM_AXIS_OTHER,
    SIM_AXIS_DATA, /* weights and their gradients */
    SIM_AXIS_TENSOR,
    SIM_AXIS_EXPERT,
    SIM_AXIS_PIPELINE,
} SimAxisRole;

/* A rank's place in a communicator. All its operations use one stream. */
typedef struct {
    const char *axis; /* what its time is reported under; interned */
    SimSlotRole role;
    guint group_size;
    guint stream;
    gboolean links_stages; /* waiting for its peers is pipeline bubble */
    SimAxisRole axis_role;
    SimHostResource resource;  /* of a SIM_SLOT_HOST */
    SimTokenExchange exchange; /* all zeros for NCCL's all-to-alls. */
} SimSlot;

typedef struct {
    guint slot;
    gint64 size_bytes; /* as nccl-tests counts: the larger of a rank's input and output */
} SimMessage;

typedef enum {
    SIM_OP_KERNEL,
    SIM_OP_COLLECTIVE, /* one message */
    SIM_OP_TRANSFER,   /* sends and receives that are issued together */
    SIM_OP_MARKER,     /* takes no time: only waits, signals, allocates or frees */
    SIM_OP_HOST_WAIT,  /* a marker that also holds back the host */
    SIM_OP_OFFLOAD,    /* a copy from its first use to its second, or a kernel on the host's CPU */
} SimOpKind;

extern const char *const sim_op_kind_names[];
extern const char *const sim_host_resource_names[];

typedef enum {
    SIM_PHASE_FORWARD,
    SIM_PHASE_RECOMPUTE,
    SIM_PHASE_BACKWARD,
    SIM_PHASE_UPDATE,
    SIM_PHASE_WEIGHT_GRADIENT, /* the part of a backward pass that a pipeline has put off */
} SimPhase;

extern const char *const sim_phase_names[];

/* An operation starts after those before it on its stream, after those issued before it on the
 * streams in @wait_streams, and after the last one issued that signals @wait_event. */
typedef struct {
    SimOpKind kind;
    guint stream;
    guint32 wait_streams;
    guint wait_event, signal_event;
    guint n_messages, n_uses;
    const SimMessage *messages;
    const SimBufferUse *uses;
    const char *name; /* interned or static */
    SimPhase phase;
    SimCollective collective;
    /* Of an uneven all-to-all: the larger of what this member sends and receives. The message
     * then has the size of the most loaded member, at which it is timed and replayed. Else 0. */
    gint64 own_bytes;
    SimHostResource resource; /* of an offload */
    SimKernel kernel;         /* of a copy, too: its traffic is the bytes that cross the link */
    /* In place of the cost model; 0 if there is none. An operation with one message then ends this
     * long after the last member has posted it, and uses no link. All members have one, or none. */
    double measured_s;
    /* The host's work before it issues this; and the delay between
     * the end of all that this waits for and its start. */
    double host_s, lag_s;
    /* The host's further work on it, counted in launches. It is -1 for one that a CUDA graph
     * launches. */
    double extra_launches;
} SimOp;

typedef struct {
    guint first_op, n_ops;
    gint microbatch, unit;
} SimCall;

typedef struct {
    char *name;
    GPtrArray *streams;   /* names */
    GArray *slots;        /* SimSlot */
    GArray *buffers;      /* SimBuffer */
    GArray *ops;          /* SimOp */
    GArray *calls;        /* SimCall */
    guint n_events;       /* the highest event number */
    guint64 length;       /* operations issued in a step */
    gboolean is_stand_in; /* for ranks that a trace lacks: it only joins the others' messages */
    GHashTable *single_ops;
} SimProgram;

SimProgram *sim_program_new(const char *name);
void sim_program_free(SimProgram *program);

/* Each returns the number of what it adds. The compute stream is there from the start. */
guint sim_program_add_stream(SimProgram *program, const char *name);
guint sim_program_add_slot(SimProgram *program, SimSlot slot);
guint sim_program_add_buffer(SimProgram *program, SimBuffer buffer);
guint sim_program_add_event(SimProgram *program);

/* Stores a deep copy of @op after the last one, to be issued by calls. */
guint sim_program_store(SimProgram *program, const SimOp *op);
void sim_program_call(SimProgram *program, SimCall call);

/* A program with the streams, slots and events of @original, and as yet no operations or buffers.
 */
SimProgram *sim_program_copy_frame(const SimProgram *original);

/* Appends the calls of @original, whose operations @program has stored in the same places. */
void sim_program_repeat_calls(SimProgram *program, const SimProgram *original);

/* Issues one operation, storing it unless an equal one was issued this way before. */
void sim_program_issue(SimProgram *program, const SimOp *op, gint microbatch, gint unit);

/* For a GHashTable of programs that have no buffers and were made by sim_program_issue() alone. */
guint sim_program_hash(gconstpointer program);
gboolean sim_program_equal(gconstpointer first, gconstpointer second);

static inline const SimOp *sim_program_op(const SimProgram *program, guint index)
{
    return &g_array_index(program->ops, SimOp, index);
}

static inline const SimSlot *sim_program_slot(const SimProgram *program, guint index)
{
    return &g_array_index(program->slots, SimSlot, index);
}

static inline SimBuffer *sim_program_buffer(const SimProgram *program, guint index)
{
    return &g_array_index(program->buffers, SimBuffer, index);
}

static inline gboolean sim_op_is_launched(const SimOp *op)
{
    return op->kind != SIM_OP_MARKER && op->kind != SIM_OP_HOST_WAIT;
}

/* What the host takes to issue @op. */
static inline double sim_op_host_s(const SimOp *op, double launch_s, double message_extra_s)
{
    gboolean is_message =
        op->n_messages > 0 && op->kind != SIM_OP_OFFLOAD && op->extra_launches >= 0;
    return op->host_s + (sim_op_is_launched(op) ? (1 + op->extra_launches) * launch_s +
                                                      (is_message ? message_extra_s : 0)
                                                : 0);
}

/* The collective, "send" or "recv". Equal names are equal pointers. */
const char *sim_message_name(const SimOp *op, const SimSlot *slot);

/* Its shapes, or its sizes and groups. The caller frees it. */
char *sim_op_describe(const SimProgram *program, const SimOp *op);

/* Walks a program in issue order: for (SimCursor at = {.program = p}; sim_cursor_next(&at);) */
typedef struct {
    const SimProgram *program;
    const SimCall *call;
    const SimOp *op;
    guint op_index;
    guint n_visited; /* so the current operation has the position n_visited - 1 */
    guint next_call, n_left_in_call;
} SimCursor;

static inline gboolean sim_cursor_next(SimCursor *at)
{
    if (at->n_left_in_call > 0) {
        at->op_index++;
    } else if (at->next_call < at->program->calls->len) {
        at->call = &g_array_index(at->program->calls, SimCall, at->next_call++);
        at->op_index = at->call->first_op;
        at->n_left_in_call = at->call->n_ops;
    } else {
        return FALSE;
    }
    at->op = sim_program_op(at->program, at->op_index);
    at->n_left_in_call--;
    at->n_visited++;
    return TRUE;
}
