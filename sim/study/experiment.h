/* A workload, planned and placed on its platform: what every question about it starts from. */
#pragma once

#include "input/workload.h"
#include "model/model.h"
#include "platform/platform.h"
#include "shard/device_map/device_map.h"
#include "shard/document_classes.h"
#include "shard/embedding/plan.h"
#include "shard/expert_loads.h"
#include "shard/mapping.h"
#include "trace/import.h"

/* Where a model's tensors lie. Each pointer is NULL for a job that has no such part. */
typedef struct {
    SimLayout layout;
    SimMapping mapping; /* of a named mesh */
    SimSpec *specs;     /* of a program of einsums, by tensor */
    SimDocumentClasses *documents;
    SimEmbeddingPlan *embeddings;
    SimDeviceMap *device_map;
    SimExpertLoads *expert_loads;
} SimPlacing;

typedef struct {
    const SimWorkload *workload;
    SimPlatform *platform;
    SimModel *model; /* of a trace, it has no units */
    SimSchedule *schedule;
    SimPlacing placing;
    SimImport *trace;         /* NULL unless the schedule is a recording */
    const char *kernel_times; /* the file that they are from; NULL if they are modelled */
    gboolean has_neighbours;  /* other jobs share its platform */
} SimExperiment;

void sim_experiment_free(SimExperiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimExperiment, sim_experiment_free)

/* Whether it is a trace that runs as recorded, for which the user has named no platform. */
gboolean sim_experiment_ignores_platform(const SimExperiment *experiment);

/* The lowest rank that is no stand-in for one that a trace lacks. */
guint sim_experiment_first_rank(const SimExperiment *experiment);
