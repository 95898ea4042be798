/* Fine-tuning: which weights train, their adapters, and how the frozen ones are stored. It is a
 * pass over a graph that was recorded as if all its weights trained. */
#pragma once

#include "model/recorder.h"

typedef enum { SIM_QUANTIZE_NONE, SIM_QUANTIZE_NF4, SIM_QUANTIZE_INT8 } SimQuantization;
typedef enum { SIM_OBJECTIVE_TOKENS, SIM_OBJECTIVE_DPO } SimObjective;

/* Lists of modules are interned, with spaces between the names, and may be NULL. */
typedef struct {
    gint64 rank; /* 0 without LoRA */
    double dropout;
    const char *targets; /* modules that are joined by "+" share one down-projection */
    const char *modules_to_save;
} SimLora;

typedef struct {
    SimLora lora;
    const char *frozen;
    SimQuantization quantization;
    gboolean double_quantization;
    SimObjective objective;
} SimTuning;

static inline gint64 sim_sample_sequences(const SimTuning *tuning)
{
    return tuning->objective == SIM_OBJECTIVE_DPO ? 2 : 1;
}

/* Whether the dotted @path is that of a module called @name; and whether it is or lies inside one.
 */
gboolean sim_path_is_module(const char *path, const char *name);
gboolean sim_path_has_module(const char *path, const char *name);

/* The path of the linear layer that @node is, or NULL if it is none or if its weights are frozen.
 * Stacked experts count as a gate_proj, an up_proj and a down_proj. Interned. */
const char *sim_linear_path(const SimNode *node);

/* Once the forward pass is recorded, and no module is running. */
void sim_tune_graph(SimRecorder *rec, const SimTuning *tuning);
