/* Building and running a graph of four-dimensional tensors with cuDNN's C API.
 * Everything that is made here lasts until the back end closes. */
#pragma once

#include <cudnn.h>

#include "replay/backend.h"

typedef struct SimGraph SimGraph;

typedef struct {
    cudnnDataType_t type;
    int64_t extents[4], strides[4];
} SimTensorLayout;

typedef struct {
    SimTensorLayout layout;
    cudnnBackendDescriptor_t descriptor;
} SimTensor;

SimTensorLayout sim_layout_packed(cudnnDataType_t type, int64_t batch, int64_t heads, int64_t rows,
                                  int64_t columns);
/* The same memory with the last two axes swapped. */
SimTensorLayout sim_layout_transposed(SimTensorLayout layout);
SimTensorLayout sim_layout_as(cudnnDataType_t type, SimTensorLayout layout);

SimGraph *sim_graph_new(void);

/* Tensors: operands of the launch, room in the workspace, constants, and virtual ones, which a
 * fused kernel never stores. */
SimTensor sim_graph_input(SimGraph *graph, unsigned index, SimTensorLayout layout);
SimTensor sim_graph_output(SimGraph *graph, unsigned index, SimTensorLayout layout);
SimTensor sim_graph_scratch(SimGraph *graph, SimTensorLayout fp32_layout);
SimTensor sim_graph_constant(SimGraph *graph, float value);
SimTensor sim_graph_virtual(SimGraph *graph, SimTensorLayout layout);

/* y = mode(x, b, t), with as many of those as the mode takes. */
typedef struct {
    cudnnPointwiseMode_t mode;
    SimTensor x, b, t;
    int64_t axis; /* for CUDNN_POINTWISE_GEN_INDEX */
} SimPointwise;

/* Operations. Each writes @y and returns it. */
SimTensor sim_graph_pointwise(SimGraph *graph, SimPointwise operation, SimTensor y);
SimTensor sim_graph_matmul(SimGraph *graph, SimTensor a, SimTensor b, SimTensor y);
SimTensor sim_graph_reduce(SimGraph *graph, cudnnReduceTensorOp_t mode, SimTensor x, SimTensor y);
SimTensor sim_graph_reshape(SimGraph *graph, SimTensor x, SimTensor y);

/* Returns whether cuDNN has an engine for the graph on this GPU. */
bool sim_graph_compile(SimGraph *graph);
void sim_graph_launch(SimGraph *graph, const SimLaunch *launch);
