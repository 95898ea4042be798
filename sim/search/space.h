/* The layouts that a search chooses from. */
#pragma once

#include "study/loading.h"

/* A transformer's choices, in the order in which they are made. */
typedef enum {
    SIM_CHOICE_TP,
    SIM_CHOICE_PP,
    SIM_CHOICE_CP,
    SIM_CHOICE_DP,
    SIM_CHOICE_EP,
    SIM_CHOICE_SEQUENCE_PARALLEL,
    SIM_CHOICE_MICRO_BATCH,
    SIM_CHOICE_RECOMPUTE,
    SIM_CHOICE_SCHEDULE,
    SIM_CHOICE_EMBEDDING_IS_LAYER,
    SIM_CHOICE_CHUNKS,
    SIM_CHOICE_ZERO,
    SIM_CHOICE_SHARD,
    SIM_CHOICE_BALANCE_STAGES,
    SIM_CHOICE_DISPATCHER,
    SIM_CHOICE_TP_OVERLAP,
    SIM_CHOICE_EXPERT_OVERLAP,
    SIM_CHOICE_SHARED_OVERLAP,
    SIM_N_TRANSFORMER_CHOICES,
    SIM_MAX_CHOICES = 25,
} SimChoiceIndex;

enum { SIM_MAX_LAYOUTS = 2000000 };

/* A value for each choice, as typed after --set and interned; NULL leaves the key out. */
typedef struct {
    const char *values[SIM_MAX_CHOICES];
} SimChoices;

typedef struct SimListing SimListing;

typedef struct {
    const char *key; /* interned */

    void (*list)(const SimListing *list); /* appends the usual values; NULL if there are none */
    GPtrArray *given;      /* the values of --set or --vary, which replace those; or NULL */
    gboolean is_degree;    /* it says how the devices are divided */
    gboolean is_factor;    /* the product of these is the device count */
    const char *heading;   /* in a table, where the key is too long; or NULL */
    gboolean has_variants; /* it lists more values for the best layout than for all */
    gboolean keeps_base;   /* where it has no value, that of the files holds */
} SimChoice;

typedef struct {
    cJSON *base; /* the workload without the choices */
    char *origin;
    SimWorkload *sample; /* on one device and with one sequence, for its model and framework */
    gint64 n_devices, global_batch;
    gint64 n_passes; /* where --set fixes the accumulation steps; else 0 */
    guint n_choices;
    SimChoice choices[SIM_MAX_CHOICES];
    gboolean has_degrees; /* its first choices are those of SimChoiceIndex */
    guint dispatchers;    /* bits, by SimDispatcher, of the libraries that run on its machine */
    GPtrArray *notes;
} SimSpace;

/* @variations is an array of SimVariation. With @n_devices 0, the workload's own count holds. */
SimSpace *sim_space_open(const SimSources *sources, const GPtrArray *variations, gint64 n_devices,
                         GError **error);
void sim_space_free(SimSpace *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimSpace, sim_space_free)

/* Adds the keys that divide the job of @settings over its devices. Refuses a job that has none. */
gboolean sim_space_add_usual_choices(SimSpace *space, const SimSettings *settings, GError **error);

/* Every combination that fills the devices, as SimChoices. NULL if there are too many. */
GArray *sim_space_list(const SimSpace *space, GError **error);

/* The layouts that differ from @layout at most in the choices that have variants, as SimChoices. */
GArray *sim_space_list_variants(const SimSpace *space, const SimChoices *layout);

/* 1 where the key is left out. */
gint64 sim_choice_count(const SimChoices *choices, guint index);
gboolean sim_choice_is_on(const SimChoices *choices, guint index);
const char *sim_intern_count(gint64 count);

/* On each replica, in a space that has degrees. */
gint64 sim_count_microbatches(const SimSpace *space, const SimChoices *made);

/* The base with @choices, and with the NULL-terminated @without left out, which may be NULL. The
 * caller frees it. */
cJSON *sim_space_write(const SimSpace *space, const SimChoices *choices, gint64 global_batch,
                       const char *const *without);

static inline SimSources sim_space_sources(const SimSpace *space, const cJSON *workload)
{
    return (SimSources){.object = workload, .object_origin = space->origin};
}
