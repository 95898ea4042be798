/* The config.json of T5, which describes the encoder alone just as it does the whole model. */
#include <inttypes.h>
#include <string.h>

#include "input/huggingface/reader.h"

static void choose_layers(SimHfReader *reader)
{
    gint64 n_encoder = sim_hf_count(reader, "num_layers", 1, 0);
    gint64 n_all = n_encoder + sim_hf_count(reader, "num_decoder_layers", 0, n_encoder);
    const char *name = sim_hf_architecture(reader);
    const char *reason = name != NULL ? "architectures says so" : "its path says \"encoder\"";
    gboolean is_encoder = name != NULL ? g_str_has_suffix(name, "T5EncoderModel")
                                       : strstr(reader->origin, "encoder") != NULL;
    if (is_encoder)
        sim_note(reader->notes,
                 "%s: read as the encoder alone, since %s; --set model.layers=%" PRId64
                 " adds the decoder",
                 reader->origin, reason, n_all);
    else
        sim_note(reader->notes,
                 "%s: read as encoder and decoder; --set model.layers=%" PRId64
                 " leaves the encoder alone",
                 reader->origin, n_encoder);
    cJSON_AddNumberToObject(reader->model, "layers", (double)(is_encoder ? n_encoder : n_all));
}

void sim_hf_read_t5(SimHfReader *reader)
{
    const char *mlp = cJSON_GetStringValue(sim_hf_member(reader, "feed_forward_proj"));
    cJSON_AddBoolToObject(reader->model, "gated", mlp != NULL && g_str_has_prefix(mlp, "gated"));
    cJSON_AddBoolToObject(reader->model, "dropout", sim_hf_number(reader, "dropout_rate", 0) > 0);

    sim_hf_require(reader, "encoder_layers", "num_layers");
    sim_hf_require(reader, "hidden", "d_model");
    sim_hf_require(reader, "heads", "num_heads");
    sim_hf_require(reader, "head_dim", "d_kv");
    sim_hf_require(reader, "ffn", "d_ff");
    sim_hf_require(reader, "vocab", "vocab_size");
    sim_hf_require(reader, "relative_positions", "relative_attention_num_buckets");
    sim_hf_copy(reader, "gated", "is_gated_act");
    sim_hf_copy(reader, "tied_embeddings", "tie_word_embeddings");
    choose_layers(reader);

    /* transformers 5 saves every T5 as tied, and keeps the original value under this name. */
    if (cJSON_IsFalse(sim_hf_member(reader, "scale_decoder_outputs")))
        sim_json_set(reader->model, "tied_embeddings", cJSON_CreateFalse());
}
