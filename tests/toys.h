/* Platforms, models and schedules that are simple enough to work out on paper. */
#pragma once

#include "study/traffic.h"
#include "support.h"

/* Llama-like, with a shape that divides by 8 everywhere. */
#define TOY_MODEL                                                                                  \
    "model.layers=4 model.hidden=256 model.heads=8 model.ffn=1024 model.vocab=1024 "               \
    "model.gated=true seq=64 "

/* The links of the platforms below, in each direction. */
#define LINK_BYTES_PER_S 50e9

/* A SimGrid file around @body. */
void write_platform(const char *path, const char *body);

/* star.xml: 8 devices, each with one link to a switch. */
void write_star(double latency_s);

/* rails.json: nodes of 8 devices with a NIC each, and two nodes on a leaf switch. */
void write_rails(double switch_bytes_per_s);

/* torus.json: with 2 axes it wraps as TPU v5e does, and with 3 as TPU v4 does. */
void write_torus(guint n_axes);

/* free.json: a device of 1e12 FLOP/s, whose links and memory take no time. */
void write_free_platform(void);

/* The sums over rank @rank's messages of @op along @axis. */
SimTraffic traffic_of(const SimExperiment *experiment, guint rank, const char *axis,
                      const char *op);

/* Rank r runs the program "rank r", whose slot g joins all ranks and uses stream g + 1. */
SimSchedule *toy_schedule_new(guint n_ranks, guint n_groups);

/* These issue @op on @rank. */
void toy_issue(SimSchedule *schedule, guint rank, SimOp op);
void toy_issue_collective(SimSchedule *schedule, guint rank, guint group, gint64 size_bytes,
                          SimOp op);

/* Each rank's all-gather in @group, which waits for nothing. */
void toy_gather_everywhere(SimSchedule *schedule, guint group, gint64 size_bytes);

typedef struct {
    double count, size_bytes;
} Tally;

/* Of the operations of @rank whose names hold @part: kernels' traffic, or messages. */
Tally tally_ops(const SimExperiment *experiment, guint rank, const char *part);

/* What rank 0 holds of @kind between steps. */
double resident_bytes(const SimExperiment *experiment, SimMemoryKind kind);

/* The first operation of @rank with just that name. It must be there. */
const SimOp *find_op(const SimExperiment *experiment, guint rank, const char *name);

/* When that operation runs on rank 0. */
SimSpan find_span(const SimExperiment *experiment, const char *name);

static inline double find_duration_s(const SimExperiment *experiment, const char *name)
{
    SimSpan span = find_span(experiment, name);
    return span.end_s - span.start_s;
}
