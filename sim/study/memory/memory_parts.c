#include "study/memory/memory_parts.h"

#include <string.h>

#include "plan/memory.h"

/* Each part is counted under one kind of memory. Communication is buckets, gathered weights and
 * other messages. The update makes the fp32 gradients. */
static const struct {
    SimMemoryKind kind;
    const char *key;
} parts[] = {
    {SIM_MEMORY_WEIGHTS, "model_states_bytes"},
    {SIM_MEMORY_ACTIVATIONS, "activations_bytes"},
    {SIM_MEMORY_COMMUNICATION, "communication_bytes"},
    {SIM_MEMORY_GRADIENTS, "fp32_gradients_bytes"},
};

/* A copy of the program's buffers, each with the kind of its part. */
static GArray *assign_parts(const SimProgram *program)
{
    GArray *buffers = g_array_new(FALSE, FALSE, sizeof(SimBuffer));
    for (guint i = 0; i < program->buffers->len; i++) {
        SimBuffer buffer = *sim_program_buffer(program, i);
        if (buffer.kind == SIM_MEMORY_GRADIENTS || buffer.kind == SIM_MEMORY_OPTIMIZER)
            buffer.kind = SIM_MEMORY_WEIGHTS;
        g_array_append_val(buffers, buffer);
    }
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        for (guint i = 0; i < at.op->n_uses && at.op->phase == SIM_PHASE_UPDATE; i++) {
            const SimBufferUse *use = &at.op->uses[i];
            const SimBuffer *buffer = sim_program_buffer(program, use->buffer);
            if ((use->flags & SIM_USE_ALLOCATE) && buffer->kind == SIM_MEMORY_GRADIENTS &&
                buffer->dtype == SIM_FP32 && (use->flags & SIM_USE_WRITE))
                g_array_index(buffers, SimBuffer, use->buffer).kind = SIM_MEMORY_GRADIENTS;
        }
    }
    return buffers;
}

cJSON *sim_divide_memory(const SimProgram *program)
{
    g_autoptr(GArray) buffers = assign_parts(program);
    SimProgram divided = *program;
    divided.buffers = buffers;
    double held_bytes[SIM_N_MEMORY_KINDS] = {0};
    double peak_bytes[SIM_N_MEMORY_KINDS] = {0};
    double most_bytes[SIM_N_MEMORY_KINDS] = {0};
    sim_memory_add_resident(&divided, held_bytes);
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        sim_memory_apply(&divided, at.op, SIM_USE_ALLOCATE, held_bytes);
        if (sim_memory_total_bytes(held_bytes) > sim_memory_total_bytes(peak_bytes))
            memcpy(peak_bytes, held_bytes, sizeof peak_bytes);
        for (guint kind = 0; kind < SIM_N_MEMORY_KINDS; kind++)
            most_bytes[kind] = MAX(most_bytes[kind], held_bytes[kind]);
        sim_memory_apply(&divided, at.op, SIM_USE_FREE, held_bytes);
    }

    cJSON *object = cJSON_CreateObject();
    cJSON *at_peak = cJSON_AddObjectToObject(object, "at_peak");
    cJSON *at_most = cJSON_AddObjectToObject(object, "at_most");
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        cJSON_AddNumberToObject(at_peak, parts[i].key, peak_bytes[parts[i].kind]);
        cJSON_AddNumberToObject(at_most, parts[i].key, most_bytes[parts[i].kind]);
    }
    return object;
}
