/* The config.json of BERT, ViT and Whisper. The name of the class says which head a model has. */
#include "input/huggingface/towers.h"

static void set_number(SimHfReader *reader, const char *key, gint64 number)
{
    sim_json_set(reader->model, key, cJSON_CreateNumber((double)number));
}

static void set_flag(SimHfReader *reader, const char *key, gboolean flag)
{
    sim_json_set(reader->model, key, cJSON_CreateBool(flag));
}

static gint64 count_labels(SimHfReader *reader)
{
    int n_named = cJSON_GetArraySize(sim_hf_member(reader, "id2label"));
    return sim_hf_count(reader, "num_labels", 0, n_named > 0 ? n_named : 2);
}

static void read_layers(SimHfReader *reader)
{
    sim_hf_require(reader, "layers", "num_hidden_layers");
    sim_hf_require(reader, "hidden", "hidden_size");
    sim_hf_require(reader, "heads", "num_attention_heads");
    sim_hf_require(reader, "ffn", "intermediate_size");
    set_flag(reader, "dropout", sim_hf_number(reader, "hidden_dropout_prob", 0) > 0);
}

enum { OWN_LABELS = -1 };

typedef struct {
    const char *suffix; /* of the class's name; NULL ends a list */
    gint64 labels;
    gboolean masked_lm, pooler, labels_each_token;
} Head;

/* A file that names no class gets the first of @heads. */
static void read_head(SimHfReader *reader, const Head *heads)
{
    const char *name = sim_hf_architecture(reader);
    const Head *head = heads;
    while (name != NULL && head->suffix != NULL && !g_str_has_suffix(name, head->suffix))
        head++;
    if (head->suffix == NULL)
        sim_hf_refuse(reader,
                      "architectures: the head of %s is not modelled; name a class that "
                      "ends in %s",
                      name, heads->suffix);
    set_flag(reader, "encoder.masked_lm", head->masked_lm);
    set_flag(reader, "encoder.pooler", head->pooler);
    set_flag(reader, "encoder.labels_each_token", head->labels_each_token);
    set_number(reader, "encoder.labels",
               head->labels == OWN_LABELS ? count_labels(reader) : head->labels);
}

void sim_hf_read_bert(SimHfReader *reader)
{
    static const Head heads[] = {
        {"ForMaskedLM", .masked_lm = TRUE},
        {"ForPreTraining", 2, .masked_lm = TRUE, .pooler = TRUE},
        {"ForSequenceClassification", OWN_LABELS, .pooler = TRUE},
        {"ForTokenClassification", OWN_LABELS, .labels_each_token = TRUE},
        {"ForQuestionAnswering", OWN_LABELS, .labels_each_token = TRUE},
        {"ForMultipleChoice", 1, .pooler = TRUE},
        {"ForNextSentencePrediction", 2, .pooler = TRUE},
        {"BertModel", .pooler = TRUE},
        {"RobertaModel", .pooler = TRUE},
        {0},
    };
    read_layers(reader);
    read_head(reader, heads);
    sim_hf_require(reader, "vocab", "vocab_size");
    sim_hf_require(reader, "learned_positions", "max_position_embeddings");
    sim_hf_copy(reader, "encoder.token_types", "type_vocab_size");
    sim_hf_copy(reader, "tied_embeddings", "tie_word_embeddings");
    const char *positions = cJSON_GetStringValue(sim_hf_member(reader, "position_embedding_type"));
    if (positions != NULL && !g_str_equal(positions, "absolute"))
        sim_hf_refuse(reader, "position_embedding_type: %s is not modelled; use absolute",
                      positions);
    if (cJSON_IsTrue(sim_hf_member(reader, "is_decoder")))
        sim_hf_refuse(reader, "%s: only the encoder is modelled; remove the key", "is_decoder");
}

void sim_hf_read_vit(SimHfReader *reader)
{
    static const Head heads[] = {
        {"ForImageClassification", .labels = OWN_LABELS}, {"ViTModel", .pooler = TRUE}, {0}};
    read_layers(reader);
    read_head(reader, heads);
    sim_hf_require(reader, "encoder.patch_size", "patch_size");
    sim_hf_copy(reader, "encoder.channels", "num_channels");
    sim_hf_copy(reader, "qkv_bias", "qkv_bias");
    gint64 side =
        sim_hf_count(reader, "image_size", 1, 1) / sim_hf_count(reader, "patch_size", 1, 1);
    set_number(reader, "learned_positions", side * side + 1);
}

void sim_hf_read_whisper_encoder(SimHfReader *reader)
{
    sim_hf_require(reader, "audio.layers", "encoder_layers");
    sim_hf_require(reader, "audio.hidden", "d_model");
    sim_hf_require(reader, "audio.heads", "encoder_attention_heads");
    sim_hf_require(reader, "audio.ffn", "encoder_ffn_dim");
    sim_hf_copy(reader, "audio.channels", "num_mel_bins");
    sim_hf_copy(reader, "audio.positions", "max_source_positions");
    set_flag(reader, "audio.key_bias", FALSE);
    set_flag(reader, "audio.dropout", sim_hf_number(reader, "dropout", 0) > 0);
}

void sim_hf_read_whisper(SimHfReader *reader)
{
    const char *name = sim_hf_architecture(reader);
    if (name != NULL && !g_str_has_suffix(name, "ForConditionalGeneration") &&
        !g_str_equal(name, "WhisperModel"))
        sim_hf_refuse(reader,
                      "architectures: %s is not modelled; name "
                      "WhisperForConditionalGeneration",
                      name);
    sim_hf_read_whisper_encoder(reader);
    set_flag(reader, "audio.cross_attention", TRUE);
    sim_hf_require(reader, "layers", "decoder_layers");
    sim_hf_require(reader, "hidden", "d_model");
    sim_hf_require(reader, "heads", "decoder_attention_heads");
    sim_hf_require(reader, "ffn", "decoder_ffn_dim");
    sim_hf_require(reader, "vocab", "vocab_size");
    sim_hf_require(reader, "learned_positions", "max_target_positions");
    sim_hf_copy(reader, "tied_embeddings", "tie_word_embeddings");
    set_flag(reader, "dropout", sim_hf_number(reader, "dropout", 0) > 0);
}
