/* Classifies the names in a real trace: kernel families, collectives and element types. */
#pragma once

#include <glib.h>

#include "core/collective.h"
#include "core/kernel.h"

/* A SimKernelFamily, or one of these. */
typedef enum {
    SIM_WORK_HOST_COPY = SIM_N_KERNEL_FAMILIES,
    SIM_WORK_COMMUNICATION,
    SIM_N_WORKS,
} SimWork;

static inline gboolean sim_work_is_compute(guint work)
{
    return work < SIM_N_KERNEL_FAMILIES;
}

const char *sim_work_name(guint work);

/* Of a kernel or an operator. One that nothing gives away is pointwise. */
guint sim_work_of_name(const char *name);

/* From "_allgather_base", "nccl:all_reduce" or a kernel's name. SIM_SENDRECV if it is no other. */
SimCollective sim_collective_of_name(const char *name);

/* From "BFloat16" or "long int". 0 if it is unknown. */
guint sim_type_bytes_of_name(const char *name);
