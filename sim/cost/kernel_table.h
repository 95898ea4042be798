/* Measured kernel times, which stand in for the cost model. */
#pragma once

#include "core/io/output.h"
#include "core/schedule.h"

typedef struct SimKernelTable SimKernelTable;

SimKernelTable *sim_kernel_table_new(void);
void sim_kernel_table_free(SimKernelTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimKernelTable, sim_kernel_table_free)

/* A kernel's time is the mean of what is added for it. */
void sim_kernel_table_add(SimKernelTable *table, const SimKernel *kernel, double time_s);

/* 0 if the kernel is not there. */
double sim_kernel_table_find_s(const SimKernelTable *table, const SimKernel *kernel);

guint sim_kernel_table_size(const SimKernelTable *table);

/* Gives each kernel of @schedule its time. Returns how many distinct kernels have none. */
guint sim_kernel_table_apply(const SimKernelTable *table, SimSchedule *schedule);

/* Where the times come from. @only_precision is NULL unless the device replaced the workload's. */
typedef struct {
    const char *device, *only_precision;
} SimKernelSource;

void sim_kernel_table_write(const SimKernelTable *table, SimKernelSource source, SimOutput *output);
SimKernelTable *sim_kernel_table_load(const char *path, SimKernelSource *source, GError **error);
