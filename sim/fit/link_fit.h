/* Fits a switched machine's links and collective constants to tables of nccl-tests. */
#pragma once

#include "input/formats/nccl_log.h"
#include "platform/fabric/machine.h"

typedef enum { SIM_CONSTANT_KEPT, SIM_CONSTANT_GIVEN, SIM_CONSTANT_FITTED } SimConstantState;

typedef struct {
    const char *name;
    SimUnit unit;
    double before, after;
    SimConstantState state;
} SimFittedConstant;

typedef struct {
    double before_s, after_s;
    const char *algorithm;
} SimFittedRow;

typedef struct {
    SimMachine machine;
    GArray *constants;                /* SimFittedConstant */
    GArray *rows;                     /* SimFittedRow: those of all the tables, in order */
    double error_before, error_after; /* the median, as a fraction */
} SimLinkFit;

gboolean sim_crosses_network(const SimMachineSpec *spec, const SimNcclTable *table);

/* Every table must have its collective, ranks and devices in a node. */
SimLinkFit *sim_fit_links(const SimMachine *start, const SimPlatformRequest *request,
                          const GPtrArray *tables, GError **error);
void sim_link_fit_free(SimLinkFit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimLinkFit, sim_link_fit_free)
