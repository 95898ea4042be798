/* Shows a fit of links to logs. */
#pragma once

#include "fit/link_fit.h"

typedef struct {
    const SimLinkFit *fit;
    const GPtrArray *tables;
    const SimPlatform *platform; /* as it was written */
    const char *output_path;
} CliLinkReport;

void cli_print_link_report(const CliLinkReport *report);
cJSON *cli_link_report_to_json(const CliLinkReport *report);
