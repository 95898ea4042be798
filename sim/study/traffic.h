/* Sums the messages of one rank in a step by collective, axis and group size. */
#pragma once

#include "core/io/json.h"
#include "core/program.h"

typedef struct {
    const char *cause; /* the operations' name, where they are told apart by that */
    const char *op;    /* a collective, "send" or "recv" */
    const char *axis;
    guint group_size;
    double count;
    double size_bytes; /* summed over the calls, as nccl-tests counts them */
} SimTraffic;

/* A GArray of SimTraffic, in the order of first use. */
GArray *sim_sum_traffic(const SimProgram *program);

/* Appends an object for each of those; with @is_by_cause, for each name of a collective. */
void sim_list_traffic(cJSON *list, const SimProgram *program, gboolean is_by_cause);
