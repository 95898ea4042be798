/* The backward pass, derived from the forward one. */
#pragma once

#include "model/graph.h"

/* Fills the graph's backward list, and its input and output gradients. */
void sim_graph_derive_backward(SimGraph *graph);
