/* Megatron prints every argument under its name in Python, whether it was given or not:
 *
 *   ------------------------ arguments ------------------------
 *     add_bias_linear ................................. False
 *
 * The lists below undo that, after its training/arguments.py. */
#include "input/frameworks/argument_table.h"

#include <string.h>

#include "core/error.h"
#include "core/io/file.h"
#include "input/formats/format.h"
#include "input/frameworks/flag_words.h"

enum { NAME_AND_DOTS = 48, MAX_ROWS = 5000, MAX_NAME_BYTES = 100 };

static const char table_head[] = "-- arguments --", table_foot[] = "-- end of arguments --";

/* Switches that are on by default. Unless it is listed below, the flag that turns one off is its
 * name after --no-, or for tp_comm after --disable-. */
static const char on_by_default[] =
    "add_bias_linear add_position_embedding align_grad_reduce align_param_gather apply_rope_fusion "
    "async_tensor_model_parallel_allreduce bias_dropout_fusion bias_gelu_fusion bias_swiglu_fusion "
    "fp8_wgrad gradient_accumulation_fusion masked_softmax_fusion overlap_p2p_comm pin_cpu_grads "
    "pin_cpu_params scatter_gather_tensors_in_pipeline torch_fsdp2_reshard_after_forward "
    "tp_comm_bulk_?grad tp_comm_overlap_?? tp_comm_split_?? use_mcore_models";

/* Arguments whose flags have other names. */
static const char renames[] =
    "fp8=--fp8-format fp4=--fp4-format nccl_ub=--use-nccl-ub "
    "overlap_p2p_comm_warmup_flush=--overlap-p2p-communication-warmup-flush "
    "use_layer_wise_distributed_optimizer=--use-distributed-optimizer "
    "layernorm_zero_centered_gamma=--apply-layernorm-1p "
    /* of those that are on by default */
    "add_bias_linear=--disable-bias-linear add_position_embedding=--no-position-embedding "
    "apply_rope_fusion=--no-rope-fusion overlap_p2p_comm=--no-overlap-p2p-communication "
    "torch_fsdp2_reshard_after_forward=--torch-fsdp2-no-reshard-after-forward "
    "use_mcore_models=--use-legacy-models";

/* Arguments that count only beside one of some switches, or with "!" only without it. */
static const struct {
    const char *names, *switches;
} conditions[] = {
    {"num_query_groups", "group_query_attention"},
    {"*_lora_rank qk_head_dim qk_pos_emb_head_dim v_head_dim", "multi_latent_attention"},
    {"moe_* expert_tensor_parallel_size", "num_experts"},
    {"lora_*", "!train_type"},
    {"lora_*", "!finetuning_type"},
    {"fp8_* fp4_*", "fp8 fp4"},
    {"num_layers_at_*_in_bf16", "first_last_layers_bf16"},
    {"data_parallel_sharding_strategy *fsdp_*dtype", "use_megatron_fsdp use_custom_fsdp"},
    {"use_custom_fsdp", "!use_megatron_fsdp"},
    {"optimizer_offload_fraction", "optimizer_cpu_offload"},
    {"cross_entropy_fusion_impl", "cross_entropy_loss_fusion"},
    {"cuda_graph_warmup_steps cuda_graph_scope", "enable_cuda_graph external_cuda_graph"},
    {"zero_stage", "deepspeed"},
    {"checkpoint_num_layers", "checkpoint_activations"},
    {"overlap_p2p_comm align_param_gather", "virtual_pipeline_model_parallel_size"},
    {"align_param_gather", "overlap_param_gather"},
    {"virtual_pipeline_model_parallel_size", "!pipeline_model_parallel_layout"},
    {"num_layers_per_virtual_pipeline_stage", "!virtual_pipeline_model_parallel_size"},
    {"bias_gelu_fusion", "add_bias_linear"},
    {"bias_gelu_fusion", "!swiglu"},
    {"add_qkv_bias", "!add_bias_linear"},
    {"async_tensor_model_parallel_allreduce", "!sequence_parallel"},
    {"encoder_num_layers", "!num_layers"},
    {"encoder_seq_length", "!seq_length"},
};

/* Defaults that ask for nothing, and what Megatron works out by itself. */
static const char ignored[] =
    "_* *inference* deprecated_* *_deprecated moe_layer_freq=1 moe_flex_dispatcher_backend=deepep "
    "moe_deepep_num_sms=20 num_experts=1 num_distributed_optimizer_instances=1 fp4_recipe "
    "strict_fsdp_dtensor_load use_gloo_process_groups enable_gloo_process_groups "
    "barrier_with_L1_time bert_binary_head clone_scatter_output_in_embedding data_sharding "
    "create_attention_mask_in_dataloader dsa_* flight_recorder_* gradient_reduce_div_fusion "
    "offset_sampling_seed_by_dp_rank pad_vocab_size perform_initialization use_mamba_mem_eff_path "
    "use_layer_wise_param_layout use_tokenizer_model_from_checkpoint_args enable_msc "
    "use_contiguous_buffers_in_* delay_grad_reduce retro_* rl_* ds_pipeline_enabled "
    "mem_efficient_ln reset_iteration use_pin_memory";

/* The other arguments of other kinds of job have values in every log. */
static const char other_jobs[] =
    "decoder_num_layers hybrid_* is_hybrid_model experimental_attention_variant heterogeneous_* "
    "yaml_cfg vision_pretraining vision_model_type language_model_type freeze_* perform_rl_step "
    "skip_train kd export_kd_teacher_load compression_training lora_r lora_rank lora_target* "
    "retro_add_retriever stage train_type finetuning_type";

/* The row in the line from @line to @end, after any prefix of ranks and times. */
static gboolean read_row(const char *line, const char *end, char **name, char **value)
{
    for (const char *at = line;
         *line != '#' && (at = memchr(at, '.', (gsize)(end - at))) != NULL;) {
        const char *dots = at;
        at += strspn(at, ".");
        if (dots == line || dots[-1] != ' ' || (at < end && *at != ' '))
            continue;
        const char *start = dots - 1;
        while (start > line && dots - start <= MAX_NAME_BYTES &&
               (g_ascii_isalnum(start[-1]) || start[-1] == '_'))
            start--;
        if (start < dots - 1 && (at - dots > 3 || at - start - 1 == NAME_AND_DOTS)) {
            *name = g_strndup(start, (gsize)(dots - 1 - start));
            *value = g_strstrip(g_strndup(at, (gsize)(end - at)));
            return TRUE;
        }
    }
    return FALSE;
}

gboolean sim_is_argument_table(const char *text)
{
    return g_regex_match_simple(
        "^(?!#).{0,300}?(-{20} arguments -{20}|micro_batch_size \\.{4})",
        strstr(text, "- arguments -") || strstr(text, "micro_batch_size .") ? text : "",
        G_REGEX_MULTILINE, 0);
}

/* As it would be typed: "torch.bfloat16" is "bf16", "AttnBackend.auto" is "auto", and a list of
 * words has no brackets. The caller frees it. */
static char *spell_value(const char *name, const char *value)
{
    const char *type = sim_list_look_up(
        "torch.float32=fp32 torch.bfloat16=bf16 torch.float16=fp16 torch.uint8=fp8", value);
    if (type != NULL)
        return g_strdup(type);
    if (g_str_has_prefix(value, "True") || g_str_has_prefix(value, "False"))
        return g_strdup(*value == 'T' ? "True" : "False"); /* another rank's line may follow */
    const char *member = value + strspn(value, G_CSET_A_2_Z G_CSET_a_2_z);
    if (g_ascii_isupper(*value) && *member == '.')
        return g_strdup(member + 1);
    gboolean is_pattern = g_str_has_suffix(name, "_freq") || g_str_equal(name, "window_size");
    const char *dropped = *value != '[' && *value != '(' ? "" : is_pattern ? " " : "[]',";
    GString *typed = g_string_new("");
    for (; *value != '\0'; value++) {
        if (strchr(dropped, *value) == NULL)
            g_string_append_c(typed, *value);
    }
    return g_string_free(typed, FALSE);
}

/* The rows from @start to @foot, which may be NULL, as an object of texts; without those that are
 * None or empty. Lines of other ranks may lie between them. */
static cJSON *read_table(const char *start, const char *foot)
{
    cJSON *table = cJSON_CreateObject();
    guint n_rows = 0;
    for (const char *line = start;
         (foot != NULL ? line < foot : *line != '\0') && n_rows < MAX_ROWS;) {
        const char *end = strchrnul(line, '\n');
        g_autofree char *name = NULL;
        g_autofree char *value = NULL;
        n_rows += read_row(line, end, &name, &value);
        if (name != NULL && *value != '\0' && !sim_list_has("None* []", value)) {
            g_autofree char *typed = spell_value(name, value);
            sim_json_set(table, name, cJSON_CreateString(typed));
        }
        line = end + (*end == '\n');
    }
    return table;
}

static gboolean is_on(const cJSON *table, const char *name)
{
    const char *value = sim_json_text_or_empty(table, name);
    return *value != '\0' && !g_str_equal(value, "False");
}

static gboolean applies(const cJSON *table, const char *name, const char *value)
{
    const char *usual = sim_list_look_up(ignored, name);
    if (usual != NULL && !sim_list_has(other_jobs, name) &&
        (*usual == '\0' || g_str_equal(usual, value)))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(conditions); i++) {
        if (!sim_list_has(conditions[i].names, name))
            continue;
        g_auto(GStrv) switches = g_strsplit(conditions[i].switches, " ", -1);
        gboolean is_met = FALSE;
        for (char **each = switches; *each != NULL; each++)
            is_met |= **each == '!' ? !is_on(table, *each + 1) : is_on(table, *each);
        if (!is_met)
            return FALSE;
    }
    /* Megatron turns this off itself where there is nothing to rotate. */
    return !g_str_equal(name, "apply_rope_fusion") ||
           g_str_equal(sim_json_text_or_empty(table, "position_embedding_type"), "rope");
}

/* The caller frees it. */
static char *flag_of(const char *name, gboolean is_on_by_default)
{
    const char *renamed = sim_list_look_up(renames, name);
    const char *negation = g_str_has_prefix(name, "tp_comm") ? "--disable-" : "--no-";
    if (renamed != NULL)
        return g_strdup(renamed);
    return g_strdelimit(g_strconcat(is_on_by_default ? negation : "--", name, NULL), "_", '-');
}

static void set_flag(cJSON *flags, const char *flag, const char *value)
{
    sim_json_set(flags, flag,
                 g_str_equal(value, "True") ? cJSON_CreateTrue() : cJSON_CreateString(value));
}

/* Of the arguments that we do not know, only a switch that is on was surely given. Its name goes
 * to @unknown. */
static void read_argument(const cJSON *table, const char *name, cJSON *flags, GString *unknown)
{
    const char *value = sim_json_text(table, name);
    gboolean is_on_by_default = sim_list_has(on_by_default, name);
    if (*value == '\0' || g_str_equal(value, "False") != is_on_by_default ||
        !applies(table, name, value))
        return;
    g_autofree char *flag = flag_of(name, is_on_by_default);
    const SimFormat *format = &sim_format_megatron;
    if (sim_format_find(format, flag) == NULL && sim_list_has(format->refused, flag) &&
        (!sim_list_has(other_jobs, name) || g_str_equal(value, "0.0")))
        return;
    if (sim_format_knows(format, flag))
        set_flag(flags, flag, is_on_by_default ? "True" : value);
    else if (g_str_equal(value, "True"))
        g_string_append_printf(unknown, "%s%s", unknown->len > 0 ? ", " : "", name);
}

static cJSON *translate(const cJSON *table, GString *unknown)
{
    cJSON *flags = cJSON_CreateObject();
    for (const cJSON *row = table->child; row != NULL; row = row->next)
        read_argument(table, row->string, flags, unknown);
    if (is_on(table, "fp8_hybrid") || is_on(table, "fp8_e4m3"))
        set_flag(flags, "--fp8-format", "hybrid");
    if (is_on(table, "DDP_impl")) /* which went when Megatron Core came */
        set_flag(flags, "--use-legacy-models", "True");
    return flags;
}

/* Sets @flag to what @pattern captures in @text, if it is there. */
static void read_message(const char *text, const char *pattern, const char *flag, cJSON *flags)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return;
    g_autofree char *word = g_match_info_fetch(match, 1);
    g_autofree char *lower = g_ascii_strdown(word, -1);
    set_flag(flags, flag, lower);
}

/* A job that is restarted into the same log prints its table again. */
static void compare_last_table(const char *text, const char *first_foot, const cJSON *flags,
                               const char *origin, GPtrArray *notes)
{
    const char *head = first_foot != NULL ? g_strrstr(first_foot, table_head) : NULL;
    const char *foot = head != NULL ? strstr(head, table_foot) : NULL;
    if (foot == NULL)
        return;
    g_autoptr(cJSON) last = read_table(head, foot);
    g_autoptr(GString) unknown = g_string_new("");
    g_autoptr(cJSON) again = translate(last, unknown);
    const char *flag = sim_flags_differ(flags, again);
    if (flag != NULL)
        sim_warn(notes, "%s:%u: a later run differs in %s; the first is read", origin,
                 sim_line_of(text, head), flag);
}

cJSON *sim_argument_table_parse(const char *text, const char *origin, GPtrArray *notes,
                                GError **error)
{
    const char *head = strstr(text, table_head);
    const char *start = head != NULL ? head : text;
    const char *foot = strstr(start, table_foot);
    g_autoptr(cJSON) table = read_table(start, foot);
    if (head != NULL && foot == NULL && !is_on(table, "world_size")) {
        (void)sim_refuse(error, "%s:%u: the table of arguments is cut short; give all of it",
                         origin, sim_line_of(text, head));
        return NULL;
    }
    if (head == NULL)
        sim_warn(notes, "%s: the table of arguments has no head; absent rows take their defaults",
                 origin);
    g_autoptr(GString) unknown = g_string_new("");
    cJSON *flags = translate(table, unknown);
    if (unknown->len > 0)
        sim_warn(notes, "%s: not known Megatron settings, so they are left out: %s", origin,
                 unknown->str);
    sim_note(notes, "%s: of the arguments that are not known, only switches that are on are named",
             origin);
    compare_last_table(text, foot, flags, origin, notes);
    /* Later lines tell what the tokenizer and the program turned out to be. */
    read_message(start, "padded vocab \\(size: (\\d+)\\)", "--vocab-size", flags);
    read_message(start, "building (?:a )?([\\w.-]+) model \\.\\.\\.", "--program", flags);
    return flags;
}
