/* The two ends of a language model: from tokens to the residual stream, and from that to a loss or
 * to the next tokens. */
#include "core/job/precision.h"
#include "model/blocks/blocks.h"
#include "model/linear.h"

static SimDim batch_dim(SimRecorder *rec)
{
    return sim_dim(rec, "batch", rec->options->batch, SIM_DIM_BATCH);
}

/* The first of @prompt's ids; or with no prompt, those that come with a batch for training. */
static SimTensor *take_ids(SimRecorder *rec, SimTensor *prompt, SimDimRole role)
{
    SimShape shape = SIM_SHAPE(batch_dim(rec), {"seq", rec->tokens.seq, role, NULL});
    return prompt != NULL ? sim_view(rec, prompt, shape)
                          : sim_add_argument(rec, "ids", SIM_TENSOR_DATA, shape);
}

static void embed(SimRecorder *rec, SimBlockCall *call)
{
    const SimVocabularyBlock *block = call->shape;
    SimDim hidden = sim_padded_dim(rec, "hidden", block->hidden, SIM_DIM_HIDDEN);
    SimDim vocab = sim_padded_dim(rec, "vocab", block->vocab, SIM_DIM_VOCAB);
    SimShape stream =
        SIM_SHAPE(batch_dim(rec), {"seq", rec->tokens.seq, SIM_DIM_RESIDUAL_SEQ, NULL}, hidden);
    SimTensor *x = sim_embedding(rec, "embedding", block->table_module,
                                 take_ids(rec, call->inputs[0], SIM_DIM_SEQ),
                                 SIM_SHAPE(vocab, hidden), stream);
    SimTensor *table = sim_last_node(rec)->inputs[1].tensor;
    table->is_tied = block->is_tied;
    if (block->positions > 0) {
        SimTensor *positions =
            sim_embedding(rec, "positions", "transformer.wpe",
                          take_ids(rec, call->inputs[0], SIM_DIM_RESIDUAL_SEQ),
                          SIM_SHAPE(sim_whole("positions", block->positions), hidden), stream);
        x = sim_add(rec, "add_positions", x, positions);
    }
    sim_declare(rec, block->declared);
    call->outputs[0] = sim_hold(rec, block->dropout ? sim_dropout(rec, "embedding_dropout", x) : x);

    if (block->feeds_decoder) {
        x = sim_apply_as(rec, SIM_NODE_EMBEDDING, "decoder_embedding", stream,
                         take_ids(rec, NULL, SIM_DIM_SEQ), table);
        call->outputs[1] = block->dropout ? sim_dropout(rec, "decoder_embedding_dropout", x) : x;
    }
}

/* Its two buffers are in fp32, and have an entry for each pair of dimensions. */
static void make_rotary_tables(SimRecorder *rec, SimBlockCall *call)
{
    const SimRotaryBlock *block = call->shape;
    SimTensor *ids = take_ids(rec, call->inputs[0], SIM_DIM_SEQ);
    sim_enter(rec, "%s", block->module);
    sim_declare_buffer(rec, "inv_freq", SIM_MODULE_UNSAVED_BUFFER, sim_matrix(1, block->width),
                       SIM_FP32);
    call->outputs[0] = sim_gather(rec, "cos", rec->tokens.seq, block->width, ids, NULL);
    call->outputs[1] = sim_leave(rec, sim_map(rec, "sin", call->outputs[0]));
}

static void compute_logits(SimRecorder *rec, SimBlockCall *call)
{
    const SimVocabularyBlock *block = call->shape;
    SimTensor *x = call->inputs[0];
    if (block->samples)
        x = sim_view(rec, x, SIM_SHAPE(x->shape.dims[0], sim_whole("seq", 1), sim_last_dim(x)));

    /* In a graph of the whole model, the table is there to be shared. */
    const char *path = sim_join_name(block->table_module, ".weight");
    SimModule *table = g_hash_table_lookup(rec->graph->modules->by_path, path);
    if (block->is_tied && table != NULL)
        sim_module_tie(table, sim_module(rec, "lm_head.weight"));

    SimShape logits = SIM_SHAPE(x->shape.dims[0], sim_dim_as(x->shape.dims[1], SIM_DIM_SEQ),
                                sim_padded_dim(rec, "vocab", block->vocab, SIM_DIM_VOCAB));
    gboolean is_wide = !sim_has_fp8_part(rec->runtime, SIM_FP8_HEAD);
    call->outputs[0] = sim_linear(rec, is_wide ? x : sim_matmul_input(rec, "logits_cast", x),
                                  (SimLinear){"logits", "lm_head", logits, .stays_wide = is_wide});
    SimTensor *weight = sim_last_node(rec)->inputs[1].tensor;
    weight->is_tied = block->is_tied;
    weight->is_repeated |= block->is_tied;
}

/* The loss keeps its softmax for the backward pass, or in compiled chunks the logits. Its
 * statistics (each row's maximum, target logit and sum of exponentials) span the vocabulary; a
 * fused kernel packs the last two. An encoder alone has no logits, and its loss no statistics. */
static void compute_loss(SimRecorder *rec, SimBlockCall *call)
{
    const SimKernelChoices *kernels = &rec->runtime->kernels;
    SimTensor *softmax = sim_apply(rec, SIM_NODE_CROSS_ENTROPY, "loss", call->inputs[0], NULL);
    if (sim_last_dim(softmax).role != SIM_DIM_VOCAB)
        return;
    gboolean is_chunked = rec->runtime->loss_chunks > 1;
    call->inputs[0]->is_in_pieces =
        is_chunked || (kernels->fused_linear_loss && call->inputs[0]->is_projection);
    softmax->dtype =
        kernels->fused_loss || (is_chunked && kernels->compiled) ? rec->dtype : SIM_FP32;
    gboolean packs = kernels->fused_loss || kernels->jit_loss;
    SimShape tokens = SIM_SHAPE(softmax->shape.dims[0], softmax->shape.dims[1]);
    sim_save(rec, ".max", tokens, SIM_FP32);
    sim_save(rec, ".sum", sim_with_last_dim(softmax->shape, sim_whole("statistics", packs ? 2 : 1)),
             SIM_FP32);
    if (!packs)
        sim_save(rec, ".target", tokens, SIM_FP32);
}

/* generate() first copies the logits to fp32. */
static void choose_tokens(SimRecorder *rec, SimBlockCall *call)
{
    SimTensor *logits = call->inputs[0];
    if (((const SimVocabularyBlock *)call->shape)->samples) {
        logits = sim_map(rec, "copy_logits", logits);
        logits->dtype = SIM_FP32;
    }
    sim_apply_into(rec, SIM_NODE_MAP, "argmax",
                   sim_view(rec, call->inputs[1], sim_matrix(sim_rows(logits), 1)), logits, NULL);
}

static void fill(SimRecorder *rec, SimBlockCall *call)
{
    const SimFillBlock *block = call->shape;
    call->outputs[0] = sim_apply_as(rec, SIM_NODE_MAP, block->name,
                                    block->shape.rank > 0 ? block->shape : call->inputs[0]->shape,
                                    call->inputs[0], call->inputs[1]);
}

const SimBlockType sim_block_embedding = {"embedding", embed,
                                          .shape_bytes = sizeof(SimVocabularyBlock)};
const SimBlockType sim_block_rotary_tables = {"rotary_tables", make_rotary_tables,
                                              .shape_bytes = sizeof(SimRotaryBlock)};
const SimBlockType sim_block_lm_head = {"lm_head", compute_logits,
                                        .shape_bytes = sizeof(SimVocabularyBlock)};
const SimBlockType sim_block_cross_entropy = {"cross_entropy", .forward = compute_loss};
const SimBlockType sim_block_choose_tokens = {"choose_tokens", choose_tokens,
                                              .shape_bytes = sizeof(SimVocabularyBlock)};
const SimBlockType sim_block_fill = {"fill", fill, .shape_bytes = sizeof(SimFillBlock)};
