/* From a job to its schedule: it chooses the layout that the job's parallelism asks for, shards the
 * model for it, and has the step planned. */
#pragma once

#include "core/schedule.h"
#include "input/workload.h"
#include "model/model.h"
#include "platform/platform.h"
#include "shard/device_map/device_map.h"
#include "shard/embedding/plan.h"
#include "shard/mapping.h"

/* Where a model's tensors lie. Each pointer is NULL for a job that has no such part. */
typedef struct {
    SimLayout layout;
    SimMapping mapping; /* of a named mesh */
    SimSpec *specs;     /* of a program of einsums, by tensor */
    SimEmbeddingPlan *embeddings;
    SimDeviceMap *device_map;
} SimPlacing;

void sim_placing_clear(SimPlacing *placing);

/* Fills @placing and sets *@model, even if it then fails. In a replay @platform may be NULL, unless
 * the job has embedding tables. */
SimSchedule *sim_plan_job(const SimWorkload *workload, SimPlatform *platform, SimPlacing *placing,
                          SimModel **model, GError **error);
