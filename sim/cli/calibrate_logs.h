/* The half of `calibrate` that reads logs of nccl-tests. */
#pragma once

#include "cli/command.h"

/* As typed; NULL if absent. */
typedef struct {
    char *output_path, *devices, *collective, *ranks, *node_devices;
} CliLogOptions;

gboolean cli_calibrate_logs(const CliArguments *arguments, const CliLogOptions *options,
                            GError **error);
