/* The config.json of T5, which describes the encoder alone just as it does the whole model. */
#include <inttypes.h>
#include <string.h>

#include "input/huggingface/reader.h"

static const SimHfRenaming t5_keys[] = {
    {"encoder_layers", {"num_layers"}, TRUE},
    {"hidden", {"d_model"}, TRUE},
    {"heads", {"num_heads"}, TRUE},
    {"head_dim", {"d_kv"}, TRUE},
    {"ffn", {"d_ff"}, TRUE},
    {"vocab", {"vocab_size"}, TRUE},
    {"relative_positions", {"relative_attention_num_buckets"}, TRUE},
    {"gated", {"is_gated_act"}, FALSE},
    {"tied_embeddings", {"tie_word_embeddings"}, FALSE},
    {0},
};

static gint64 choose_layers(SimHfReader *reader, gint64 n_encoder, gint64 n_decoder)
{
    const char *name = sim_hf_architecture(reader);
    gboolean is_encoder = name != NULL ? g_str_has_suffix(name, "T5EncoderModel")
                                       : strstr(reader->origin, "encoder") != NULL;
    if (is_encoder)
        sim_note(reader->notes,
                 "%s: read as the encoder alone, since %s; --set model.layers=%" PRId64
                 " adds the decoder",
                 reader->origin,
                 name != NULL ? "architectures says so" : "its path says \"encoder\"",
                 n_encoder + n_decoder);
    else
        sim_note(reader->notes,
                 "%s: read as encoder and decoder; --set model.layers=%" PRId64
                 " leaves the encoder alone",
                 reader->origin, n_encoder);
    return is_encoder ? n_encoder : n_encoder + n_decoder;
}

void sim_hf_read_t5(SimHfReader *reader)
{
    const char *mlp = cJSON_GetStringValue(sim_hf_member(reader, "feed_forward_proj"));
    sim_hf_set(reader, "gated", cJSON_CreateBool(mlp != NULL && g_str_has_prefix(mlp, "gated")));
    sim_hf_set(reader, "dropout", cJSON_CreateBool(sim_hf_number(reader, "dropout_rate", 0) > 0));

    sim_hf_copy(reader, t5_keys);
    gint64 n_encoder = sim_hf_count(reader, "num_layers", 1, 0);
    gint64 n_decoder = sim_hf_count(reader, "num_decoder_layers", 0, n_encoder);
    sim_hf_set(reader, "layers",
               cJSON_CreateNumber((double)choose_layers(reader, n_encoder, n_decoder)));

    /* transformers 5 saves every T5 as tied, and keeps the original value under this name. */
    if (cJSON_IsFalse(sim_hf_member(reader, "scale_decoder_outputs")))
        sim_hf_set(reader, "tied_embeddings", cJSON_CreateFalse());
}
