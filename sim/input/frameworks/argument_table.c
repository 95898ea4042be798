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

typedef struct {
    const char *name, *flag;
} Rename;

static const Rename renames[] = {
    {"fp8", "--fp8-format"},
    {"fp4", "--fp4-format"},
    {"nccl_ub", "--use-nccl-ub"},
    {"overlap_p2p_comm_warmup_flush", "--overlap-p2p-communication-warmup-flush"},
    {"use_layer_wise_distributed_optimizer", "--use-distributed-optimizer"},
    {"layernorm_zero_centered_gamma", "--apply-layernorm-1p"},
    {0},
};

/* Switches that are on by default, and the flags that turn them off. */
static const Rename negations[] = {
    {"add_bias_linear", "--disable-bias-linear"},
    {"add_position_embedding", "--no-position-embedding"},
    {"align_grad_reduce", "--no-align-grad-reduce"},
    {"align_param_gather", "--no-align-param-gather"},
    {"apply_rope_fusion", "--no-rope-fusion"},
    {"async_tensor_model_parallel_allreduce", "--no-async-tensor-model-parallel-allreduce"},
    {"bias_dropout_fusion", "--no-bias-dropout-fusion"},
    {"bias_gelu_fusion", "--no-bias-gelu-fusion"},
    {"bias_swiglu_fusion", "--no-bias-swiglu-fusion"},
    {"fp8_wgrad", "--no-fp8-wgrad"},
    {"gradient_accumulation_fusion", "--no-gradient-accumulation-fusion"},
    {"masked_softmax_fusion", "--no-masked-softmax-fusion"},
    {"overlap_p2p_comm", "--no-overlap-p2p-communication"},
    {"pin_cpu_grads", "--no-pin-cpu-grads"},
    {"pin_cpu_params", "--no-pin-cpu-params"},
    {"scatter_gather_tensors_in_pipeline", "--no-scatter-gather-tensors-in-pipeline"},
    {"torch_fsdp2_reshard_after_forward", "--torch-fsdp2-no-reshard-after-forward"},
    {"tp_comm_bulk_dgrad", "--disable-tp-comm-bulk-dgrad"},
    {"tp_comm_bulk_wgrad", "--disable-tp-comm-bulk-wgrad"},
    {"tp_comm_overlap_ag", "--disable-tp-comm-overlap-ag"},
    {"tp_comm_overlap_rs", "--disable-tp-comm-overlap-rs"},
    {"tp_comm_split_ag", "--disable-tp-comm-split-ag"},
    {"tp_comm_split_rs", "--disable-tp-comm-split-rs"},
    {"use_mcore_models", "--use-legacy-models"},
    {0},
};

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
    static const char *const types[][2] = {{"torch.float32", "fp32"},
                                           {"torch.bfloat16", "bf16"},
                                           {"torch.float16", "fp16"},
                                           {"torch.uint8", "fp8"}};
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_str_equal(value, types[i][0]))
            return g_strdup(types[i][1]);
    }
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

typedef struct {
    GHashTable *values; /* by name, without those that are None or empty */
    GPtrArray *names;   /* of all rows */
    const char *start, *end;
    gboolean has_head, has_foot;
} Table;

static void clear_table(Table *table)
{
    g_hash_table_unref(table->values);
    g_ptr_array_unref(table->names);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, clear_table)

/* The first table from @text on. Lines of other ranks may lie between its rows. */
static Table read_table(const char *text)
{
    const char *head = strstr(text, "-- arguments --");
    Table table = {g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                   g_ptr_array_new_with_free_func(g_free), head != NULL ? head : text,
                   .has_head = head != NULL};
    const char *foot = strstr(table.start, "-- end of arguments --");
    table.has_foot = foot != NULL;
    table.end = foot != NULL ? foot : table.start + strlen(table.start);
    for (const char *line = table.start; line < table.end && table.names->len < MAX_ROWS;) {
        const char *end = line + strcspn(line, "\n");
        char *name = NULL;
        g_autofree char *value = NULL;
        if (read_row(line, end, &name, &value)) {
            g_ptr_array_add(table.names, name);
            if (!sim_list_has("None* []", value) && *value != '\0')
                g_hash_table_insert(table.values, name, spell_value(name, value));
        }
        line = end + (*end == '\n');
    }
    return table;
}

static const char *get(const Table *table, const char *name)
{
    const char *value = g_hash_table_lookup(table->values, name);
    return value != NULL ? value : "";
}

static gboolean is_on(const Table *table, const char *name)
{
    return *get(table, name) != '\0' && !g_str_equal(get(table, name), "False");
}

static gboolean applies(const Table *table, const char *name)
{
    g_autofree char *usual = sim_list_look_up(ignored, name);
    if (usual != NULL && !sim_list_has(other_jobs, name) &&
        (*usual == '\0' || g_str_equal(usual, get(table, name))))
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
           g_str_equal(get(table, "position_embedding_type"), "rope");
}

static const char *find_rename(const Rename *renames, const char *name)
{
    while (renames->name != NULL && !g_str_equal(renames->name, name))
        renames++;
    return renames->flag;
}

static void set_flag(cJSON *flags, const char *flag, const char *value)
{
    cJSON_DeleteItemFromObjectCaseSensitive(flags, flag);
    cJSON_AddItemToObject(
        flags, flag, g_str_equal(value, "True") ? cJSON_CreateTrue() : cJSON_CreateString(value));
}

/* Of the arguments that we do not know, only a switch that is on was surely given. Its name goes
 * to @unknown. */
static void read_argument(const Table *table, const char *name, cJSON *flags, GString *unknown)
{
    const char *value = get(table, name);
    const char *negation = find_rename(negations, name);
    if (*value == '\0' || g_str_equal(value, "False") != (negation != NULL) ||
        !applies(table, name))
        return;
    g_autofree char *dashed = g_strdelimit(g_strconcat("--", name, NULL), "_", '-');
    const char *flag = negation != NULL ? negation : find_rename(renames, name);
    flag = flag != NULL ? flag : dashed;
    const SimFormat *format = &sim_format_megatron;
    if (sim_format_find(format, flag) == NULL && sim_list_has(format->refused, flag) &&
        (!sim_list_has(other_jobs, name) || g_str_equal(value, "0.0")))
        return;
    if (sim_format_knows(format, flag))
        set_flag(flags, flag, negation != NULL ? "True" : value);
    else if (g_str_equal(value, "True"))
        g_string_append_printf(unknown, "%s%s", unknown->len > 0 ? ", " : "", name);
}

static cJSON *translate(const Table *table, GString *unknown)
{
    cJSON *flags = cJSON_CreateObject();
    for (guint i = 0; i < table->names->len; i++)
        read_argument(table, table->names->pdata[i], flags, unknown);
    if (is_on(table, "fp8_hybrid") || is_on(table, "fp8_e4m3"))
        set_flag(flags, "--fp8-format", "hybrid");
    if (is_on(table, "DDP_impl")) /* which went when Megatron Core came */
        set_flag(flags, "--use-legacy-models", "True");
    return flags;
}

/* Lines after the table tell what the tokenizer and the program turned out to be. */
static void read_rest(const char *text, cJSON *flags)
{
    static const Rename lines[] = {{"padded vocab \\(size: (\\d+)\\)", "--vocab-size"},
                                   {"building (?:a )?([\\w.-]+) model \\.\\.\\.", "--program"}};
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(GRegex) regex = g_regex_new(lines[i].name, 0, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        g_autofree char *word =
            g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
        g_autofree char *lower = word != NULL ? g_ascii_strdown(word, -1) : NULL;
        if (lower != NULL)
            set_flag(flags, lines[i].flag, lower);
    }
}

/* A job that is restarted into the same log prints its table again. */
static void compare_last_table(const char *text, const Table *first, const cJSON *flags,
                               const char *origin, GPtrArray *notes)
{
    const char *head = g_strrstr(first->end, "-- arguments --");
    g_auto(Table) last = read_table(head != NULL ? head : "");
    g_autoptr(GString) unknown = g_string_new("");
    g_autoptr(cJSON) again = translate(&last, unknown);
    const char *flag = last.has_foot ? sim_flags_differ(flags, again) : NULL;
    if (flag != NULL)
        sim_warn(notes, "%s:%u: a later run differs in %s; the first is read", origin,
                 sim_line_of(text, head), flag);
}

cJSON *sim_argument_table_parse(const char *text, const char *origin, GPtrArray *notes,
                                GError **error)
{
    g_auto(Table) table = read_table(text);
    if (table.has_head && !table.has_foot && !is_on(&table, "world_size")) {
        (void)sim_refuse(error, "%s:%u: the table of arguments is cut short; give all of it",
                         origin, sim_line_of(text, table.start));
        return NULL;
    }
    if (!table.has_head)
        sim_warn(notes, "%s: the table of arguments has no head; absent rows take their defaults",
                 origin);
    g_autoptr(GString) unknown = g_string_new("");
    cJSON *flags = translate(&table, unknown);
    if (unknown->len > 0)
        sim_warn(notes, "%s: not known Megatron settings, so they are left out: %s", origin,
                 unknown->str);
    sim_note(notes, "%s: of the arguments that are not known, only switches that are on are named",
             origin);
    compare_last_table(text, &table, flags, origin, notes);
    read_rest(table.start, flags);
    return flags;
}
