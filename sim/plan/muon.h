/* Muon (Jordan et al., 2024), which orthogonalises the update of each of the layers' matrices. */
#pragma once

#include "plan/builder.h"

/* The elements that this rank updates by Muon; 0 under another optimizer. */
gint64 sim_count_muon_elements(const SimBuilder *builder);

/* Issues the Newton-Schulz iterations for this rank's share of the matrices. */
void sim_orthogonalise_updates(SimBuilder *builder);
