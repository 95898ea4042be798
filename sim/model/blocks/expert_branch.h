/* What some models put around their routed and shared experts: a narrower latent that is routed in
 * place of the token, norms, and a gate. Each returns its input if the block has no such part. */
#pragma once

#include "model/blocks/blocks.h"

/* From the block's input: what the router reads, and what the routed experts do. */
SimTensor *sim_router_input(SimRecorder *rec, const SimExpertsBlock *block, SimTensor *input);
SimTensor *sim_routed_input(SimRecorder *rec, const SimExpertsBlock *block, SimTensor *input);

/* From the result @x of the routed or the shared experts, to what is added up. */
SimTensor *sim_routed_output(SimRecorder *rec, const SimExpertsBlock *block, SimTensor *input,
                             SimTensor *x);
SimTensor *sim_shared_output(SimRecorder *rec, const SimExpertsBlock *block, SimTensor *input,
                             SimTensor *x);
