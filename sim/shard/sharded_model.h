/* A model readied for a layout: padded to its axes, with the exchanges that it needs around
 * attention, and with its backward pass. Its counts are for a whole step, without padding. `plan`
 * takes it from here. */
#pragma once

#include "model/model.h"
#include "shard/layout.h"

SimModel *sim_shard_model(const SimModelSpec *spec, const SimLayout *layout,
                          const SimRuntime *runtime, GError **error);

/* The forward pass of @batch samples on one device, with nothing padded. */
SimModel *sim_record_unsharded(const SimModelSpec *spec, const SimRuntime *runtime, gint64 batch);
