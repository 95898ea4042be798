/* The backward pass of any graph, derived from its forward pass by the gradient rules in the table
 * of operations. It leaves out what no trained weight needs. */
#pragma once

#include "model/graph.h"

/* Fills the graph's backward list, and the gradients of its ports. */
void sim_graph_derive_backward(SimGraph *graph);
