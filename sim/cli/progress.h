/* What commands that run many simulations share: how many at a time, and a bar on a terminal. */
#pragma once

#include "search/options.h"

/* Reads --jobs from @text, which may be NULL. The bar goes to standard error, if that is a
 * terminal, and is wiped once it is full. */
gboolean cli_set_up_workers(const char *text, SimWorkers *workers, GError **error);
