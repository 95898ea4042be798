/* The ways in which a job can take less memory. Each is a lever with a few positions, of which the
 * job's framework has some. A choice of positions is turned into settings under our keys. */
#pragma once

#include "input/workload.h"

/* Roughly from the cheapest in time to the dearest. */
typedef enum {
    SIM_LEVER_START_UP,
    SIM_LEVER_ATTENTION,
    SIM_LEVER_LOSS,
    SIM_LEVER_MICRO_BATCH,
    SIM_LEVER_EARLY_STEP,
    SIM_LEVER_TP,
    SIM_LEVER_EP,
    SIM_LEVER_PP,
    SIM_LEVER_CP,
    SIM_LEVER_ZERO,
    SIM_LEVER_SHARDING_GROUP,
    SIM_LEVER_OPTIMIZER,
    SIM_LEVER_RECOMPUTE,
    SIM_LEVER_OFFLOAD,
    SIM_LEVER_ADAPTERS,
    SIM_LEVER_DEVICES,
    SIM_N_LEVERS,
} SimLever;

enum { SIM_MAX_POSITIONS = 12 };

typedef struct {
    const char *label;
    const char *settings; /* "key=value" between spaces, or NULL */
    gint64 count;         /* a micro-batch, or a factor on a degree or on the devices */
    gint64 least_zero;    /* the stage of ZeRO that it needs */
} SimPosition;

/* Positions count from 1, and each saves more than the one before. At 0 the job is as it was. */
typedef struct {
    const SimWorkload *job;
    guint n_positions[SIM_N_LEVERS];
    SimPosition positions[SIM_N_LEVERS][SIM_MAX_POSITIONS + 1];
} SimLevers;

typedef struct {
    guint8 at[SIM_N_LEVERS];
} SimPositions;

/* The batch and the sharding that follow from some positions. */
typedef struct {
    gint64 n_devices, dp, micro_batch, global_batch, zero;
} SimDivision;

/* For a job that trains layers. */
void sim_list_levers(SimLevers *levers, const SimWorkload *job);

/* The global batch stays, unless the replicas cannot share it. FALSE if the degrees do not divide
 * the devices, or if there is nothing to shard over. */
gboolean sim_divide_job(const SimLevers *levers, const SimPositions *positions,
                        SimDivision *division);
