#include "replay/cuda/graph.h"

#include "replay/check/numbers.h"
#include "replay/cuda/device.h"
#include "replay/cuda/kernels.h"

#define CUDNN(call) check(call, #call)
#define SET(descriptor, name, type, count, values)                                                 \
    CUDNN(cudnnBackendSetAttribute(descriptor, CUDNN_ATTR_##name, CUDNN_TYPE_##type, count, values))
#define SET_DESCRIPTOR(descriptor, name, value)                                                    \
    SET(descriptor, name, BACKEND_DESCRIPTOR, 1, &(value))

enum { MAX_OPERATIONS = 48, MAX_BINDINGS = 24, MAX_ENGINES = 16 };

typedef cudnnBackendDescriptor_t Descriptor;

/* Where a tensor is at launch. */
typedef struct {
    enum { VIRTUAL, INPUT, OUTPUT, SCRATCH, CONSTANT } kind;
    int64_t place; /* an operand's index, or an offset in bytes into the workspace */
    float value;
} Binding;

struct SimCudnnGraph {
    Descriptor operations[MAX_OPERATIONS], plan;
    Binding bindings[MAX_BINDINGS];
    int64_t ids[MAX_BINDINGS];
    int64_t n_operations, n_bindings, n_tensors;
    int64_t scratch_bytes; /* the engine's own workspace comes after these */
};

static cudnnHandle_t handle;

static void check(cudnnStatus_t status, const char *call)
{
    if (status == CUDNN_STATUS_SUCCESS)
        return;
    char detail[512] = "";
    cudnnGetLastErrorString(detail, sizeof detail);
    sim_backend_fail(SIM_BACKEND_FAILED, "cuDNN: %s, in %s: %s", cudnnGetErrorString(status), call,
                     detail);
}

static Descriptor new_descriptor(cudnnBackendDescriptorType_t type)
{
    Descriptor descriptor = NULL;
    CUDNN(cudnnBackendCreateDescriptor(type, &descriptor));
    return descriptor;
}

SimTensorLayout sim_layout_packed(cudnnDataType_t type, int64_t batch, int64_t heads, int64_t rows,
                                  int64_t columns)
{
    return (SimTensorLayout){
        type, {batch, heads, rows, columns}, {heads * rows * columns, rows * columns, columns, 1}};
}

SimTensorLayout sim_layout_transposed(SimTensorLayout layout)
{
    const int64_t *e = layout.extents, *s = layout.strides;
    return (SimTensorLayout){layout.type, {e[0], e[1], e[3], e[2]}, {s[0], s[1], s[3], s[2]}};
}

SimTensorLayout sim_layout_as(cudnnDataType_t type, SimTensorLayout layout)
{
    layout.type = type;
    return layout;
}

SimCudnnGraph *sim_cudnn_graph_new(void)
{
    if (handle == NULL) {
        CUDNN(cudnnCreate(&handle));
        CUDNN(cudnnSetStream(handle, sim_cuda_stream(0)));
    }
    return sim_host_allocate(1, sizeof(SimCudnnGraph));
}

static int64_t take_slot(int64_t *n_taken, int64_t n_slots)
{
    if (*n_taken == n_slots)
        sim_backend_fail(SIM_BACKEND_FAILED, "a cuDNN graph has outgrown its arrays");
    return (*n_taken)++;
}

static SimCudnnTensor new_tensor(SimCudnnGraph *graph, SimTensorLayout layout, Binding binding)
{
    int64_t id = ++graph->n_tensors, alignment_bytes = 16;
    bool is_virtual = binding.kind == VIRTUAL, is_by_value = binding.kind == CONSTANT;
    Descriptor tensor = new_descriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR);
    SET(tensor, TENSOR_DATA_TYPE, DATA_TYPE, 1, &layout.type);
    SET(tensor, TENSOR_DIMENSIONS, INT64, 4, layout.extents);
    SET(tensor, TENSOR_STRIDES, INT64, 4, layout.strides);
    SET(tensor, TENSOR_UNIQUE_ID, INT64, 1, &id);
    SET(tensor, TENSOR_BYTE_ALIGNMENT, INT64, 1, &alignment_bytes);
    SET(tensor, TENSOR_IS_VIRTUAL, BOOLEAN, 1, &is_virtual);
    SET(tensor, TENSOR_IS_BY_VALUE, BOOLEAN, 1, &is_by_value);
    CUDNN(cudnnBackendFinalize(tensor));
    if (!is_virtual) {
        int64_t slot = take_slot(&graph->n_bindings, MAX_BINDINGS);
        graph->ids[slot] = id;
        graph->bindings[slot] = binding;
    }
    return (SimCudnnTensor){layout, tensor};
}

SimCudnnTensor sim_cudnn_input(SimCudnnGraph *graph, unsigned index, SimTensorLayout layout)
{
    return new_tensor(graph, layout, (Binding){INPUT, .place = index});
}

SimCudnnTensor sim_cudnn_output(SimCudnnGraph *graph, unsigned index, SimTensorLayout layout)
{
    return new_tensor(graph, layout, (Binding){OUTPUT, .place = index});
}

SimCudnnTensor sim_cudnn_scratch(SimCudnnGraph *graph, SimTensorLayout fp32_layout)
{
    Binding binding = {SCRATCH, .place = graph->scratch_bytes};
    int64_t size_bytes = fp32_layout.extents[0] * fp32_layout.strides[0] * (int64_t)sizeof(float);
    graph->scratch_bytes += (size_bytes + 255) / 256 * 256;
    return new_tensor(graph, fp32_layout, binding);
}

SimCudnnTensor sim_cudnn_constant(SimCudnnGraph *graph, float value)
{
    return new_tensor(graph, sim_layout_packed(CUDNN_DATA_FLOAT, 1, 1, 1, 1),
                      (Binding){CONSTANT, .value = value});
}

SimCudnnTensor sim_cudnn_virtual(SimCudnnGraph *graph, SimTensorLayout layout)
{
    return new_tensor(graph, layout, (Binding){.kind = VIRTUAL});
}

static void add_operation(SimCudnnGraph *graph, Descriptor operation)
{
    CUDNN(cudnnBackendFinalize(operation));
    graph->operations[take_slot(&graph->n_operations, MAX_OPERATIONS)] = operation;
}

SimCudnnTensor sim_cudnn_pointwise(SimCudnnGraph *graph, SimPointwise operation, SimCudnnTensor y)
{
    cudnnDataType_t arithmetic =
        y.layout.type == CUDNN_DATA_BOOLEAN ? CUDNN_DATA_BOOLEAN : CUDNN_DATA_FLOAT;
    Descriptor how = new_descriptor(CUDNN_BACKEND_POINTWISE_DESCRIPTOR);
    SET(how, POINTWISE_MODE, POINTWISE_MODE, 1, &operation.mode);
    SET(how, POINTWISE_MATH_PREC, DATA_TYPE, 1, &arithmetic);
    if (operation.mode == CUDNN_POINTWISE_GEN_INDEX)
        SET(how, POINTWISE_AXIS, INT64, 1, &operation.axis);
    CUDNN(cudnnBackendFinalize(how));

    Descriptor node = new_descriptor(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR);
    SET_DESCRIPTOR(node, OPERATION_POINTWISE_PW_DESCRIPTOR, how);
    SET_DESCRIPTOR(node, OPERATION_POINTWISE_XDESC, operation.x.descriptor);
    SET_DESCRIPTOR(node, OPERATION_POINTWISE_YDESC, y.descriptor);
    if (operation.b.descriptor != NULL)
        SET_DESCRIPTOR(node, OPERATION_POINTWISE_BDESC, operation.b.descriptor);
    if (operation.t.descriptor != NULL)
        SET_DESCRIPTOR(node, OPERATION_POINTWISE_TDESC, operation.t.descriptor);
    add_operation(graph, node);
    return y;
}

SimCudnnTensor sim_cudnn_matmul(SimCudnnGraph *graph, SimCudnnTensor a, SimCudnnTensor b,
                                SimCudnnTensor y)
{
    cudnnDataType_t arithmetic = CUDNN_DATA_FLOAT;
    Descriptor how = new_descriptor(CUDNN_BACKEND_MATMUL_DESCRIPTOR);
    SET(how, MATMUL_COMP_TYPE, DATA_TYPE, 1, &arithmetic);
    CUDNN(cudnnBackendFinalize(how));

    Descriptor node = new_descriptor(CUDNN_BACKEND_OPERATION_MATMUL_DESCRIPTOR);
    SET_DESCRIPTOR(node, OPERATION_MATMUL_ADESC, a.descriptor);
    SET_DESCRIPTOR(node, OPERATION_MATMUL_BDESC, b.descriptor);
    SET_DESCRIPTOR(node, OPERATION_MATMUL_CDESC, y.descriptor);
    SET_DESCRIPTOR(node, OPERATION_MATMUL_DESC, how);
    add_operation(graph, node);
    return y;
}

SimCudnnTensor sim_cudnn_reduce(SimCudnnGraph *graph, cudnnReduceTensorOp_t mode, SimCudnnTensor x,
                                SimCudnnTensor y)
{
    cudnnDataType_t arithmetic = CUDNN_DATA_FLOAT;
    Descriptor how = new_descriptor(CUDNN_BACKEND_REDUCTION_DESCRIPTOR);
    SET(how, REDUCTION_COMP_TYPE, DATA_TYPE, 1, &arithmetic);
    SET(how, REDUCTION_OPERATOR, REDUCTION_OPERATOR_TYPE, 1, &mode);
    CUDNN(cudnnBackendFinalize(how));

    Descriptor node = new_descriptor(CUDNN_BACKEND_OPERATION_REDUCTION_DESCRIPTOR);
    SET_DESCRIPTOR(node, OPERATION_REDUCTION_DESC, how);
    SET_DESCRIPTOR(node, OPERATION_REDUCTION_XDESC, x.descriptor);
    SET_DESCRIPTOR(node, OPERATION_REDUCTION_YDESC, y.descriptor);
    add_operation(graph, node);
    return y;
}

SimCudnnTensor sim_cudnn_reshape(SimCudnnGraph *graph, SimCudnnTensor x, SimCudnnTensor y)
{
    Descriptor node = new_descriptor(CUDNN_BACKEND_OPERATION_RESHAPE_DESCRIPTOR);
    SET_DESCRIPTOR(node, OPERATION_RESHAPE_XDESC, x.descriptor);
    SET_DESCRIPTOR(node, OPERATION_RESHAPE_YDESC, y.descriptor);
    add_operation(graph, node);
    return y;
}

/* Takes the first of the engines that the heuristic offers whose plan can be built. */
static cudnnStatus_t choose_plan(SimCudnnGraph *graph, Descriptor operations,
                                 cudnnBackendHeurMode_t mode)
{
    Descriptor heuristic = new_descriptor(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
    SET_DESCRIPTOR(heuristic, ENGINEHEUR_OPERATION_GRAPH, operations);
    SET(heuristic, ENGINEHEUR_MODE, HEUR_MODE, 1, &mode);
    cudnnStatus_t status = cudnnBackendFinalize(heuristic);

    Descriptor engines[MAX_ENGINES];
    int64_t n_engines = 0;
    for (int i = 0; i < MAX_ENGINES; i++)
        engines[i] = new_descriptor(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR);
    if (status == CUDNN_STATUS_SUCCESS)
        status = cudnnBackendGetAttribute(heuristic, CUDNN_ATTR_ENGINEHEUR_RESULTS,
                                          CUDNN_TYPE_BACKEND_DESCRIPTOR, MAX_ENGINES, &n_engines,
                                          engines);
    if (status != CUDNN_STATUS_SUCCESS)
        return status;

    status = CUDNN_STATUS_NOT_SUPPORTED;
    for (int i = 0; i < n_engines && i < MAX_ENGINES && status != CUDNN_STATUS_SUCCESS; i++) {
        graph->plan = new_descriptor(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
        SET(graph->plan, EXECUTION_PLAN_HANDLE, HANDLE, 1, &handle);
        SET_DESCRIPTOR(graph->plan, EXECUTION_PLAN_ENGINE_CONFIG, engines[i]);
        status = cudnnBackendFinalize(graph->plan);
    }
    return status;
}

bool sim_cudnn_compile(SimCudnnGraph *graph)
{
    Descriptor operations = new_descriptor(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
    SET(operations, OPERATIONGRAPH_OPS, BACKEND_DESCRIPTOR, graph->n_operations, graph->operations);
    SET(operations, OPERATIONGRAPH_HANDLE, HANDLE, 1, &handle);
    cudnnStatus_t status = cudnnBackendFinalize(operations);
    if (status == CUDNN_STATUS_SUCCESS &&
        choose_plan(graph, operations, CUDNN_HEUR_MODE_A) != CUDNN_STATUS_SUCCESS)
        status = choose_plan(graph, operations, CUDNN_HEUR_MODE_FALLBACK);
    if (status != CUDNN_STATUS_SUCCESS)
        return false;

    int64_t engine_bytes = 0, n_values = 0;
    CUDNN(cudnnBackendGetAttribute(graph->plan, CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE,
                                   CUDNN_TYPE_INT64, 1, &n_values, &engine_bytes));
    sim_cuda_reserve_workspace(graph->scratch_bytes + engine_bytes + 1); /* so it is never NULL */
    return true;
}

/* A constant is passed by its address on the host. */
static void *address(Binding *binding, const SimLaunch *launch)
{
    switch (binding->kind) {
    case INPUT:
        return launch->inputs[binding->place].data;
    case OUTPUT:
        return launch->outputs[binding->place].data;
    case SCRATCH:
        return (char *)sim_cuda_workspace() + binding->place;
    default:
        return &binding->value;
    }
}

void sim_cudnn_launch(const SimLaunch *launch)
{
    SimCudnnGraph *graph = launch->plan;
    void *addresses[MAX_BINDINGS];
    void *workspace = (char *)sim_cuda_workspace() + graph->scratch_bytes;
    for (int64_t i = 0; i < graph->n_bindings; i++)
        addresses[i] = address(&graph->bindings[i], launch);

    Descriptor pack = new_descriptor(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
    SET(pack, VARIANT_PACK_WORKSPACE, VOID_PTR, 1, &workspace);
    SET(pack, VARIANT_PACK_DATA_POINTERS, VOID_PTR, graph->n_bindings, addresses);
    SET(pack, VARIANT_PACK_UNIQUE_IDS, INT64, graph->n_bindings, graph->ids);
    CUDNN(cudnnBackendFinalize(pack));
    CUDNN(cudnnBackendExecute(handle, graph->plan, pack));
    CUDNN(cudnnBackendDestroyDescriptor(pack));
}
