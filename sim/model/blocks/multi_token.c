/* The start of a multi-token prediction module (DeepSeek-V3, section 2.2). It embeds the next
 * tokens, and projects them and the stream, each normalised, to the width of the stream. */
#include "model/blocks/blocks.h"
#include "model/linear.h"

/* The table is the model's own. A last stage has a copy, as it has for a tied head. */
static SimTensor *embed_next_tokens(SimRecorder *rec, const SimVocabularyBlock *block,
                                    SimShape stream)
{
    SimShape tokens = SIM_SHAPE(stream.dims[0], sim_dim_as(stream.dims[1], SIM_DIM_SEQ));
    SimDim vocab = sim_padded_dim(rec, "vocab", block->vocab, SIM_DIM_VOCAB);
    SimTensor *x = sim_embedding(rec, "embedding", block->table_module,
                                 sim_add_argument(rec, "ids", SIM_TENSOR_DATA, tokens),
                                 SIM_SHAPE(vocab, stream.dims[2]), stream);
    SimTensor *table = sim_last_node(rec)->inputs[1].tensor;
    table->is_tied = table->is_repeated = TRUE;
    return x;
}

/* As in Megatron, tp splits the projection's outputs. */
static void forward(SimRecorder *rec, SimBlockCall *call)
{
    const SimMtpBlock *block = call->shape;
    SimShape stream = call->inputs[0]->shape;
    SimDim hidden = stream.dims[2];
    SimTensor *next = sim_norm(rec, embed_next_tokens(rec, &block->vocabulary, stream),
                               (SimNorm){"embedding_norm", "enorm", .kind = block->norm});
    SimTensor *x =
        sim_norm(rec, call->inputs[0], (SimNorm){"hidden_norm", "hnorm", .kind = block->norm});
    x = sim_apply_as(rec, SIM_NODE_CONCAT, "join",
                     sim_with_last_dim(stream, sim_whole("joined", 2 * hidden.extent)), next, x);

    SimShape split = SIM_SHAPE(stream.dims[0], sim_dim_as(stream.dims[1], SIM_DIM_SEQ),
                               sim_dim(rec, hidden.name, hidden.extent, SIM_DIM_FFN));
    x = sim_linear(rec, sim_matmul_input(rec, "eh_cast", x),
                   (SimLinear){"eh_proj", "eh_proj", .shape = split});
    call->outputs[0] = sim_move(rec, "eh_stream", x, stream);
}

const SimBlockType sim_block_mtp_input = {"mtp_input", forward, .shape_bytes = sizeof(SimMtpBlock)};
