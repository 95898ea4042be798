/* Preference training by DPO (Rafailov et al., 2023). A sample is a chosen and a rejected sequence,
 * and both also go through a reference model, with no gradient. */
#pragma once

#include "model/spec.h"

/* Gives each unit of @spec the reference model's blocks too. With @shares_weights those are the
 * model's own, without their adapters. */
void sim_add_reference_model(SimModelSpec *spec, gboolean shares_weights);
