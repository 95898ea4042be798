/* Writing a program of one pass, in which each operation is issued once. Buffers live from their
 * first use to their last, and a kernel waits by itself for a message that writes its operand. */
#pragma once

#include "core/program.h"

typedef struct {
    SimProgram *program;
    SimPhase phase;
    GArray *arrivals;      /* by buffer: the message that is on its way there */
    gboolean is_too_large; /* some size was cut short, to keep it from overflowing */
} SimTape;

typedef struct {
    const SimBufferUse *items;
    guint count;
} SimUses;

#define SIM_READ(index) ((SimBufferUse){.buffer = (index), .flags = SIM_USE_READ})
#define SIM_WRITE(index) ((SimBufferUse){.buffer = (index), .flags = SIM_USE_WRITE})
#define SIM_USES(...)                                                                              \
    ((SimUses){(SimBufferUse[]){__VA_ARGS__},                                                      \
               sizeof((SimBufferUse[]){__VA_ARGS__}) / sizeof(SimBufferUse)})

SimTape sim_tape_start(void);

/* Returns the program, which the caller names and frees. */
SimProgram *sim_tape_finish(SimTape *tape);

/* @value as a whole number. */
gint64 sim_tape_count(SimTape *tape, double value);

guint sim_tape_add_resident(SimTape *tape, const char *name, SimMemoryKind kind, double elements,
                            SimDtype dtype);
guint sim_tape_add_passing(SimTape *tape, const char *name, SimMemoryKind kind, double elements,
                           SimDtype dtype);

double sim_tape_bytes(const SimTape *tape, guint buffer);

/* These intern @name, and the op's. */
void sim_tape_issue(SimTape *tape, SimOp op, SimUses uses);
void sim_tape_kernel(SimTape *tape, const char *name, SimKernel kernel, double traffic_bytes,
                     SimUses uses);

/* A pointwise kernel that reads and writes @traffic_bytes in all: SIM_FUNCTION_COPY stands for any
 * with one input, and SIM_FUNCTION_ADD for any with two. */
void sim_tape_map(SimTape *tape, const char *name, SimFunction function, SimDtype dtype,
                  double traffic_bytes, SimUses uses);

/* Returns an event that the last operation signals. */
guint sim_tape_signal(SimTape *tape);

/* The compute stream waits for all that has been issued on @stream. */
void sim_tape_await_stream(SimTape *tape, guint stream);

/* The compute stream waits for the message that writes @buffer, if there is one. */
void sim_tape_await_buffer(SimTape *tape, guint buffer);
