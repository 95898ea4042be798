/* A machine of any size, as a catalogue entry and the user's keys describe it. gpus.h and tpus.h
 * build it to a job's size. */
#pragma once

#include "platform/fabric/spec.h"

typedef struct {
    SimMachineSpec spec;
    SimDevice device;
} SimMachine;

/* The entry that @request names, with the request's overrides. */
gboolean sim_machine_load(const SimPlatformRequest *request, SimMachine *machine, GPtrArray *notes,
                          GError **error);
