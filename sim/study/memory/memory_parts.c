#include "study/memory/memory_parts.h"

#include <string.h>

/* Buffers are buckets, gathered weights and other messages. The update makes the fp32 gradients. */
typedef enum { MODEL_STATES, ACTIVATIONS, BUFFERS, FP32_GRADIENTS, N_PARTS } Part;

static const char *const keys[N_PARTS] = {"model_states_bytes", "activations_bytes",
                                          "communication_bytes", "fp32_gradients_bytes"};

typedef struct {
    double at_peak_bytes[N_PARTS], most_bytes[N_PARTS];
} Sizes;

static Part part_of_kind(SimMemoryKind kind)
{
    return kind == SIM_MEMORY_ACTIVATIONS     ? ACTIVATIONS
           : kind == SIM_MEMORY_COMMUNICATION ? BUFFERS
                                              : MODEL_STATES;
}

/* The part of each buffer. The caller frees the array. */
static Part *assign_parts(const SimProgram *program)
{
    Part *parts = g_new0(Part, program->buffers->len);
    for (guint i = 0; i < program->buffers->len; i++)
        parts[i] = part_of_kind(sim_program_buffer(program, i)->kind);
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        for (guint i = 0; i < at.op->n_uses && at.op->phase == SIM_PHASE_UPDATE; i++) {
            const SimBufferUse *use = &at.op->uses[i];
            const SimBuffer *buffer = sim_program_buffer(program, use->buffer);
            if ((use->flags & SIM_USE_ALLOCATE) && buffer->kind == SIM_MEMORY_GRADIENTS &&
                buffer->dtype == SIM_FP32 && (use->flags & SIM_USE_WRITE))
                parts[use->buffer] = FP32_GRADIENTS;
        }
    }
    return parts;
}

static double device_bytes(const SimProgram *program, guint index)
{
    const SimBuffer *buffer = sim_program_buffer(program, index);
    return buffer->tier == SIM_TIER_DEVICE ? (double)buffer->size_bytes : 0;
}

static void record(Sizes *result, const double *held_bytes)
{
    double excess_bytes = 0;
    for (guint part = 0; part < N_PARTS; part++) {
        result->most_bytes[part] = MAX(result->most_bytes[part], held_bytes[part]);
        excess_bytes += held_bytes[part] - result->at_peak_bytes[part];
    }
    if (excess_bytes > 0)
        memcpy(result->at_peak_bytes, held_bytes, sizeof result->at_peak_bytes);
}

cJSON *sim_divide_memory(const SimProgram *program)
{
    g_autofree Part *parts = assign_parts(program);
    double held_bytes[N_PARTS] = {0};
    for (guint i = 0; i < program->buffers->len; i++) {
        if (sim_program_buffer(program, i)->scope == SIM_SCOPE_RESIDENT)
            held_bytes[parts[i]] += device_bytes(program, i);
    }
    Sizes result = {0};
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        const SimBufferUse *uses = at.op->uses;
        for (guint i = 0; i < at.op->n_uses; i++) {
            if (uses[i].flags & SIM_USE_ALLOCATE)
                held_bytes[parts[uses[i].buffer]] += device_bytes(program, uses[i].buffer);
        }
        record(&result, held_bytes);
        for (guint i = 0; i < at.op->n_uses; i++) {
            if (uses[i].flags & SIM_USE_FREE)
                held_bytes[parts[uses[i].buffer]] -= device_bytes(program, uses[i].buffer);
        }
    }

    cJSON *object = cJSON_CreateObject();
    cJSON *at_peak = cJSON_AddObjectToObject(object, "at_peak");
    cJSON *at_most = cJSON_AddObjectToObject(object, "at_most");
    for (guint part = 0; part < N_PARTS; part++) {
        cJSON_AddNumberToObject(at_peak, keys[part], result.at_peak_bytes[part]);
        cJSON_AddNumberToObject(at_most, keys[part], result.most_bytes[part]);
    }
    return object;
}
