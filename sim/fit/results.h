/* The results of `validate` and `calibrate`, which set the simulator against measurements. Each
 * function returns JSON that the caller frees, or NULL with @error set. */
#pragma once

#include "input/sources.h"
#include "replay/launcher.h"
#include "search/options.h"

typedef struct {
    char **sources; /* whose runs are taken; NULL ends the list, or stands for all */
    gint64 n_worst;
    SimWorkers workers;
} SimValidationOptions;

/* The files of @sources hold measured runs, and its platform and assignments apply to each. */
cJSON *sim_validation_result(const SimSources *sources, const SimValidationOptions *options,
                             GError **error);

/* What the user says about logs of nccl-tests; 0 or NULL where the logs must tell. */
typedef struct {
    const char *collective;
    gint64 n_devices, n_ranks, node_devices;
} SimLogOptions;

enum { SIM_MAX_NODE_DEVICES = 1024 };

/* Makes a platform from the logs and the topology that are the files of @sources, and writes it to
 * @xml_path. */
cJSON *sim_link_fit_result(const SimSources *sources, const SimLogOptions *options,
                           const char *xml_path, GError **error);

/* Measures this machine on @n_ranks ranks at once, and writes it to @xml_path. */
cJSON *sim_calibration_result(const SimBackendKind *backend, guint n_ranks, double budget_s,
                              const char *xml_path, GError **error);
