/* Building and running a graph of four-dimensional tensors with cuDNN's C API.
 * Everything that is made here lasts until the process ends. */
#pragma once

#include <cudnn.h>

#include "replay/backend.h"

typedef struct SimCudnnGraph SimCudnnGraph;

typedef struct {
    cudnnDataType_t type;
    int64_t extents[4], strides[4];
} SimTensorLayout;

typedef struct {
    SimTensorLayout layout;
    cudnnBackendDescriptor_t descriptor;
} SimCudnnTensor;

SimTensorLayout sim_layout_packed(cudnnDataType_t type, int64_t batch, int64_t heads, int64_t rows,
                                  int64_t columns);
/* The same memory with the last two axes swapped. */
SimTensorLayout sim_layout_transposed(SimTensorLayout layout);
SimTensorLayout sim_layout_as(cudnnDataType_t type, SimTensorLayout layout);

SimCudnnGraph *sim_cudnn_graph_new(void);

/* Tensors: operands of the launch, room in the workspace, constants, and virtual ones, which a
 * fused kernel never stores. */
SimCudnnTensor sim_cudnn_input(SimCudnnGraph *graph, unsigned index, SimTensorLayout layout);
SimCudnnTensor sim_cudnn_output(SimCudnnGraph *graph, unsigned index, SimTensorLayout layout);
SimCudnnTensor sim_cudnn_scratch(SimCudnnGraph *graph, SimTensorLayout fp32_layout);
SimCudnnTensor sim_cudnn_constant(SimCudnnGraph *graph, float value);
SimCudnnTensor sim_cudnn_virtual(SimCudnnGraph *graph, SimTensorLayout layout);

/* y = mode(x, b, t), with as many of those as the mode takes. */
typedef struct {
    cudnnPointwiseMode_t mode;
    SimCudnnTensor x, b, t;
    int64_t axis; /* for CUDNN_POINTWISE_GEN_INDEX */
} SimPointwise;

/* Operations. Each writes @y and returns it. */
SimCudnnTensor sim_cudnn_pointwise(SimCudnnGraph *graph, SimPointwise operation, SimCudnnTensor y);
SimCudnnTensor sim_cudnn_matmul(SimCudnnGraph *graph, SimCudnnTensor a, SimCudnnTensor b,
                                SimCudnnTensor y);
SimCudnnTensor sim_cudnn_reduce(SimCudnnGraph *graph, cudnnReduceTensorOp_t mode, SimCudnnTensor x,
                                SimCudnnTensor y);
SimCudnnTensor sim_cudnn_reshape(SimCudnnGraph *graph, SimCudnnTensor x, SimCudnnTensor y);

/* Returns whether cuDNN has an engine for the graph on this GPU. The graph is then a plan for
 * sim_cudnn_launch(). */
bool sim_cudnn_compile(SimCudnnGraph *graph);
