/* The recipe for a program of einsums: a model of one block, whose graph has the program's tensors
 * first, in their order. */
#pragma once

#include "core/job/einsums.h"
#include "model/spec.h"

/* @program must outlive it. */
SimModelSpec *sim_einsums_spec(const SimEinsumProgram *program);
