/* What the planning passes share while they write the program of one pipeline rank. */
#pragma once

#include "core/schedule.h"
#include "model/model.h"
#include "plan/pipeline.h"
#include "shard/local.h"

typedef struct {
    guint first, end;
} SimRange;

/* How the ranks behind a slot are found. */
typedef enum {
    SIM_PEERS_AXES,      /* along mesh axes */
    SIM_PEERS_ENDS,      /* the first and the last pipeline rank */
    SIM_PEERS_SEND_NEXT, /* the four ends of transfers between neighbours */
    SIM_PEERS_RECEIVE_PREVIOUS,
    SIM_PEERS_SEND_PREVIOUS,
    SIM_PEERS_RECEIVE_NEXT,
} SimPeerRule;

typedef struct {
    SimPeerRule rule;
    SimAxes axes;
} SimPeers;

/* The operations of a unit, stored once for all units that are alike. */
typedef struct {
    const SimGraph *graph;
    SimRecomputeMode recompute;
    GArray *parameters; /* SimLocalParameter, with last_op counted in the program's store */
    guint first_op, first_backward_op, end_op;
    guint weights, gradients; /* the buffers that its kernels use */
} SimBlock;

typedef enum { SIM_WEIGHTS_SHARDED, SIM_WEIGHTS_NEAR, SIM_WEIGHTS_GATHERED } SimWeightState;

/* Parameters that travel together: a bucket, or with zero 2 and 3 a unit's. */
typedef struct {
    guint chunk;
    gint64 elements;  /* padded to split evenly */
    guint first_unit; /* the earliest that has one of them, whose backward pass completes them */
    guint last_op;    /* after which it does */
    gboolean is_root; /* FSDP's root: the embedding and the head, where a stage has both */
    guint weights, near_weights, gradients; /* buffers */
    guint gathered_event, reduced_event;
    SimWeightState weight_state;
    gboolean holds_gradients;
} SimParameterGroup;

typedef struct {
    const SimWorkload *workload;
    const SimModel *model;
    SimLayout layout;
    gint64 zero; /* the workload's stage, or 0 where a sharding group is one rank */
    const SimPipeline *pipeline;
    const guint *first_units; /* by stage */
} SimJob;

typedef struct {
    const SimJob *job;
    guint rank; /* in the pipeline */
    SimProgram *program;
    GArray *peers;            /* SimPeers, by slot */
    GPtrArray *blocks;        /* SimBlock */
    SimBlock **block_of_unit; /* NULL for other ranks' units */
    GArray *groups;           /* SimParameterGroup, in the order of the backward pass */
    SimRange *groups_of_unit; /* those that the unit's backward pass completes */

    struct {
        guint weights, fp8_weights, gradients, optimizer, activation, activation_gradient;
    } buffers;
    gint64 n_elements;           /* in all groups */
    gint64 n_tied_elements;      /* that have a twin at the pipeline's other end */
    gint64 n_tp_summed_elements; /* whose gradients are partial sums over tp */
    SimParameterGroup *reducing; /* whose full gradients are still in use */

    SimPhase phase; /* of what is issued next */
    gint microbatch;
} SimBuilder;

SimRange sim_builder_units(const SimBuilder *builder, guint chunk);

static inline SimParameterGroup *sim_builder_group(const SimBuilder *builder, guint index)
{
    return &g_array_index(builder->groups, SimParameterGroup, index);
}

/* The slot for @peers, added on first use. */
guint sim_builder_slot(SimBuilder *builder, SimPeers peers);

guint sim_builder_stream_of(SimBuilder *builder, SimAxes axes);

/* Issues @op for the builder's phase and micro-batch. */
void sim_builder_issue(SimBuilder *builder, SimOp op, gint unit);

/* Makes the compute stream wait for @event, which may be SIM_NO_EVENT, and for @streams. */
void sim_builder_wait(SimBuilder *builder, guint event, guint32 streams);

/* Allocates or frees @buffer at this point of the compute stream. */
void sim_builder_mark(SimBuilder *builder, guint buffer, SimUseFlags flags, gint unit);

/* A flat buffer on its way from one placement to another. */
typedef struct {
    const char *name;
    SimPlacement from, to;
    gint64 size_bytes; /* of the whole */
    SimBufferUse use;  /* of the first collective; the others only read and write it */
    gint unit;
    gboolean between_ends; /* along pp, only the first and the last rank take part */
    guint wait_event;      /* SIM_NO_EVENT to wait for the compute stream */
    guint signal_event;
} SimFlatMove;

/* Issues the collectives of @move, one after another. Returns the streams that they are on. */
guint32 sim_builder_move(SimBuilder *builder, const SimFlatMove *move);
