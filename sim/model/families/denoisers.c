#include "model/families/denoisers.h"

#include <inttypes.h>
#include <string.h>

#include "model/blocks/denoiser.h"

static const SimDenoiserParts *const parts_of_class[SIM_N_COMPONENT_CLASSES] = {
    [SIM_CLASS_FLUX] = &sim_flux_parts,
    [SIM_CLASS_FLUX2] = &sim_flux2_parts,
    [SIM_CLASS_SD3] = &sim_sd3_parts,
    [SIM_CLASS_WAN] = &sim_wan_parts,
};

static SimDenoiserLayer kind_of_layer(const SimComponent *shape, gint64 layer)
{
    if (layer >= shape->layers)
        return SIM_LAYER_SINGLE;
    gboolean is_last = shape->class == SIM_CLASS_SD3 && layer + 1 == shape->layers;
    return (is_last ? SIM_LAYER_LAST : 0) | (shape->is_dual[layer] ? SIM_LAYER_DUAL : 0);
}

static void run_whole(SimRecorder *rec, SimBlockCall *call)
{
    const SimComponent *shape = call->shape;
    const SimDenoiserParts *parts = parts_of_class[shape->class];
    SimDenoiser denoiser = {rec, shape, .batch = call->inputs[SIM_LATENTS]->shape.dims[0]};
    parts->begin(&denoiser, call->inputs);
    for (gint64 layer = 0; layer < shape->layers + shape->single_layers; layer++) {
        gboolean is_single = layer >= shape->layers;
        sim_enter(rec, "%s%s.%" PRId64, is_single ? "single_" : "", parts->list,
                  is_single ? layer - shape->layers : layer)
            ->no_split_class = is_single ? parts->single_class : parts->class;
        parts->layer(&denoiser, kind_of_layer(shape, layer));
        sim_leave(rec, NULL);
    }
    SimTensor *noise = parts->end(&denoiser);
    call->outputs[0] = shape->patch_volume == 1
                           ? noise
                           : sim_gather(rec, "unpatchify", sim_rows(call->inputs[SIM_LATENTS]),
                                        shape->out_channels, noise, NULL);
}

const SimBlockType sim_block_diffusion_transformer = {"diffusion_transformer", run_whole,
                                                      .shape_bytes = sizeof(SimComponent)};

/* The shape of the blocks for training, whose inputs and outputs are by SimCarried. */
typedef struct {
    const SimComponent *component;
    gint64 text_tokens;
    gint64 kind; /* a SimDenoiserLayer */
} Part;

static SimDenoiser resume(SimRecorder *rec, const SimBlockCall *call)
{
    SimDenoiser denoiser = {rec, ((const Part *)call->shape)->component,
                            .batch = sim_dim(rec, "batch", rec->options->batch, SIM_DIM_BATCH)};
    memcpy((void *)denoiser.carried, (const void *)call->inputs, sizeof denoiser.carried);
    return denoiser;
}

static SimTensor *fill(SimRecorder *rec, const char *name, SimShape shape)
{
    return sim_apply_as(rec, SIM_NODE_MAP, name, shape, NULL, NULL);
}

static void begin(SimRecorder *rec, SimBlockCall *call)
{
    const Part *part = call->shape;
    const SimComponent *shape = part->component;
    SimDenoiser denoiser = resume(rec, call);
    SimDim patch = sim_whole("channels", shape->in_channels * shape->patch_volume);
    SimDim context = sim_whole("channels", shape->context_dim);
    SimTensor *inputs[SIM_MAX_PORTS] = {0};
    inputs[SIM_LATENTS] = fill(rec, "latents", sim_stream_shape(&denoiser, rec->tokens.seq, patch));
    inputs[SIM_CONTEXT] =
        fill(rec, "prompt", sim_stream_shape(&denoiser, part->text_tokens, context));
    if (shape->pooled_dim > 0)
        inputs[SIM_POOLED_PROMPT] =
            fill(rec, "pooled_prompt",
                 SIM_SHAPE(denoiser.batch, sim_whole("pooled", shape->pooled_dim)));
    parts_of_class[shape->class]->begin(&denoiser, inputs);
    /* Shared modulations save the time for their backward pass, after its readers have freed it. */
    if (denoiser.carried[SIM_MODULATIONS] != NULL)
        denoiser.carried[SIM_TIME] = sim_map(rec, "copy_time", denoiser.carried[SIM_TIME]);
    memcpy((void *)call->outputs, (const void *)denoiser.carried, sizeof denoiser.carried);
}

static void run_layer(SimRecorder *rec, SimBlockCall *call)
{
    SimDenoiser denoiser = resume(rec, call);
    parts_of_class[denoiser.shape->class]->layer(
        &denoiser, (SimDenoiserLayer)((const Part *)call->shape)->kind);
    memcpy((void *)call->outputs, (const void *)denoiser.carried, sizeof denoiser.carried);
}

/* The loss is the squared error of the predicted noise or velocity. */
static void end(SimRecorder *rec, SimBlockCall *call)
{
    SimDenoiser denoiser = resume(rec, call);
    SimTensor *noise = parts_of_class[denoiser.shape->class]->end(&denoiser);
    sim_apply(rec, SIM_NODE_POINTWISE_LOSS, "loss", noise, NULL);
}

static const SimBlockType begin_type = {"begin", begin, .shape_bytes = sizeof(Part)};
static const SimBlockType layer_type = {"layer", run_layer, .shape_bytes = sizeof(Part)};
static const SimBlockType end_type = {"end", end, .shape_bytes = sizeof(Part)};

SimModelSpec *sim_denoiser_for_training(const SimComponent *component, gint64 seq,
                                        gint64 text_tokens)
{
    const SimDenoiserParts *parts = parts_of_class[component->class];
    const char *modulations = parts->shares_modulations ? "modulations" : NULL;
    Part part = {component, text_tokens, SIM_LAYER_USUAL};
    SimModelSpec *spec = sim_spec_new();
    spec->trains = TRUE;
    sim_spec_add_call(spec, "", (SimTokens){seq, 0, seq}, 1);
    sim_spec_add_unit(spec, "");
    sim_spec_add_block(
        spec, (SimBlock){&begin_type, &part, .outputs = {SIM_HIDDEN, "text", "time", modulations}});
    for (gint64 layer = 0; layer < component->layers + component->single_layers; layer++) {
        part.kind = kind_of_layer(component, layer);
        SimBlock block = {&layer_type,
                          &part,
                          {SIM_HIDDEN, "text", modulations == NULL ? "time" : NULL, modulations},
                          .outputs = {SIM_HIDDEN, parts->updates_text ? "text" : NULL}};
        sim_spec_add_layer(spec, parts->list, layer);
        sim_spec_add_block(spec, block);
    }
    sim_spec_add_unit(spec, "");
    sim_spec_add_block(spec, (SimBlock){&end_type, &part, .inputs = {SIM_HIDDEN, NULL, "time"}});
    return spec;
}
