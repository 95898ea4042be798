/* PaddleNLP's degrees and the words that tune them. Our dp is its data-parallel degree times its
 * sharding degree. */
#include <inttypes.h>

#include "core/error.h"
#include "input/frameworks/paddlenlp.h"

#define SHARDING "sharding_parallel_config"
#define PIPELINE "pipeline_parallel_config"
#define TENSOR "tensor_parallel_config"
#define REPLICAS "data_parallel_degree"

typedef struct {
    const char *argument, *word;
    const char *flags; /* ours that it enables or disables, between spaces; NULL if not modelled */
} Word;

static const Word words[] = {
    {SHARDING, "split_param", "paddle.split_param"},
    {SHARDING, "enable_stage1_tensor_fusion", "paddle.tensor_fusion"},
    {SHARDING, "enable_stage1_overlap", "overlap.dp"},
    {SHARDING, "enable_stage2_overlap", "overlap.dp habits.overlap_param_gather"},
    {SHARDING, "enable_stage1_broadcast_overlap", "habits.overlap_param_gather"},
    {SHARDING, "enable_stage1_allgather_overlap", "habits.overlap_param_gather"},
    {SHARDING, "disable_stage1_reduce_avg", NULL},
    {SHARDING, "enable_release_grads", NULL},
    {SHARDING, "enable_fuse_optimizer_states", NULL},
    {PIPELINE, "enable_sharding_comm_overlap", "overlap.dp"},
    {PIPELINE, "enable_dp_comm_overlap", "overlap.dp"},
    {PIPELINE, "enable_overlap_p2p_comm", "overlap.pp"},
    {PIPELINE, "use_dualpipev", ""}, /* read with the degrees */
    {PIPELINE, "enable_delay_scale_loss", ""},
    {PIPELINE, "enable_timer", NULL},
    {PIPELINE, "enable_clear_every_step_cache", NULL},
    {PIPELINE, "disable_batch_p2p_comm", NULL},
    {PIPELINE, "disable_p2p_cache_shape", NULL},
    {PIPELINE, "disable_partial_send_recv", "habits.scatters_transfers"},
    {PIPELINE, "enable_release_grads", NULL},
    {PIPELINE, "best_unbalanced_scheduler", NULL},
    {TENSOR, "enable_mp_async_allreduce", "habits.async_tp_backward"},
    {TENSOR, "enable_sp_async_reduce_scatter", "habits.async_tp_backward"},
    {TENSOR, "enable_mp_skip_c_identity", ""},
    {TENSOR, "enable_mp_fused_linear_param_grad_add", "kernels.fused_accumulation"},
    {TENSOR, "enable_delay_scale_loss", ""},
    {TENSOR, "sync_param", NULL},
    {TENSOR, "sync_grad", NULL},
    {TENSOR, "sync_moment", NULL},
};

/* The words lie between spaces or commas, or in a list. Some of the results are empty. */
static char **split_words(const SimReader *reader, const char *argument)
{
    const SimSetting *setting = sim_their(reader, argument);
    g_autofree char *printed = sim_json_print(setting != NULL ? setting->value : NULL);
    return g_strsplit_set(printed, " ,[]\"", -1);
}

static gboolean has_word(const SimReader *reader, const char *argument, const char *word)
{
    g_auto(GStrv) list = split_words(reader, argument);
    return g_strv_contains((const char *const *)list, word);
}

static void refuse_unknown_words(SimReader *reader, const char *argument, const char *const *known)
{
    g_auto(GStrv) list = split_words(reader, argument);
    for (char **word = list; *word != NULL; word++) {
        g_autofree char *choices = sim_describe_choices(*word, known);
        if (**word != '\0' && !g_strv_contains(known, *word))
            sim_reader_refuse(reader, argument, "PaddleNLP refuses \"%s\"; %s", *word, choices);
    }
}

static void read_stage(SimReader *reader)
{
    static const char *const known[] = {"stage1", "stage2", "stage3", "offload",
                                        "true",   "false",  NULL};
    const char *name = "sharding";
    refuse_unknown_words(reader, name, known);
    gint64 stage = has_word(reader, name, "true");
    for (gint64 i = 0; i < 3; i++) {
        if (stage > 0 && has_word(reader, name, known[i]))
            sim_reader_refuse(reader, name, "names two stages; keep one");
        stage = has_word(reader, name, known[i]) ? i + 1 : stage;
    }
    if (sim_their(reader, name) != NULL)
        sim_reader_put_count(reader, name, "parallel.zero", stage);
    if (!has_word(reader, name, "offload"))
        return;
    if (stage < 2)
        sim_reader_refuse(reader, name, "offload needs stage2 or stage3 beside it");
    sim_reader_put(reader, name, "offload_optimizer.device", "cpu");
}

/* PaddleNLP computes data_parallel_degree, so it only stands in for a world size that no source
 * gives. */
static void read_sharding_degree(SimReader *reader)
{
    const char *name = sim_their_count(reader, "sharding_degree", -1) >
                               sim_their_count(reader, "sharding_parallel_degree", -1)
                           ? "sharding_degree"
                           : "sharding_parallel_degree";
    gint64 shard = MIN(sim_their_count(reader, name, -1), G_MAXINT);
    gint64 replicas = MIN(sim_their_count(reader, REPLICAS, -1), G_MAXINT);
    gboolean shards = sim_our_count(reader, "parallel.zero") > 0;
    gboolean has_world = sim_settings_get(reader->ours, "devices") != NULL ||
                         sim_settings_get(reader->ours, "parallel.dp") != NULL;
    if (shard > 0 && shards)
        sim_reader_put_count(reader, name, "parallel.shard", shard);
    else if (shard > 1)
        sim_reader_warn(reader, name, "taken to shard nothing, as \"sharding\" names no stage");
    if (replicas > 0 && (shard > 0 || !shards) && !has_world)
        sim_reader_put_count(reader, REPLICAS, "parallel.dp", replicas * MAX(shard, 1));
}

static void read_pipeline(SimReader *reader)
{
    const char *name = "virtual_pp_degree";
    gint64 chunks = sim_their_count(reader, name, 1);
    if (has_word(reader, PIPELINE, "use_dualpipev")) {
        sim_reader_put(reader, PIPELINE, "parallel.schedule", "dualpipev");
        if (chunks > 2)
            sim_reader_warn(reader, name, "not modelled with use_dualpipev, which has two chunks");
    } else if (chunks > 1) {
        sim_reader_put_count(reader, name, "parallel.chunks", chunks);
    }
}

void sim_paddlenlp_read_layout(SimReader *reader)
{
    gboolean has_sep = sim_their_count(reader, "sep_parallel_degree", 1) > 1;
    if (has_sep && sim_their_count(reader, "context_parallel_degree", 1) > 1)
        sim_reader_refuse(reader, "sep_parallel_degree",
                          "PaddleNLP refuses it beside context_parallel_degree; keep one");
    if (sim_their_count(reader, "expert_tensor_parallel_degree", 1) > 1)
        sim_reader_refuse(reader, "expert_tensor_parallel_degree", "PaddleNLP allows only 1");
    const char *name = has_sep ? "sep_parallel_degree" : "context_parallel_degree";
    if (sim_their(reader, name) != NULL)
        sim_reader_put_count(reader, name, "parallel.cp", MAX(sim_their_count(reader, name, 1), 1));
    if (has_sep)
        sim_reader_put(reader, name, "parallel.cp_exchange", "all-to-all");
    /* A mere default would not do: a workload with experts turns it on unless it is given. */
    if (sim_settings_get(reader->ours, "parallel.sequence_parallel") == NULL)
        sim_reader_put(reader, "", "parallel.sequence_parallel", "false");
    if (sim_our_count(reader, "parallel.pp") != 1)
        read_pipeline(reader);
    read_stage(reader);
    read_sharding_degree(reader);
}

/* Where PaddleNLP ignores @word in this job, or NULL if it does not. */
static const char *where_ignored(SimReader *reader, const char *word)
{
    gboolean splits_sequence = sim_our_flag(reader, "parallel.sequence_parallel");
    if (sim_list_has("enable_stage1_tensor_fusion enable_stage1_overlap", word))
        return sim_our_count(reader, "parallel.pp") > 1 ? "in a pipeline" : NULL;
    if (g_str_equal(word, "enable_sp_async_reduce_scatter") && !splits_sequence)
        return "without sequence_parallel";
    if (g_str_equal(word, "enable_mp_async_allreduce") && splits_sequence)
        return "with sequence_parallel";
    if (g_str_equal(word, "enable_mp_fused_linear_param_grad_add") &&
        !has_word(reader, TENSOR, "enable_mp_async_allreduce"))
        return "without enable_mp_async_allreduce";
    return NULL;
}

static void apply_word(SimReader *reader, const Word *word)
{
    g_auto(GStrv) flags = g_strsplit(word->flags != NULL ? word->flags : "", " ", -1);
    const char *where = where_ignored(reader, word->word);
    if (word->flags == NULL) {
        sim_reader_warn(reader, word->argument, "%s is not modelled", word->word);
    } else if (where != NULL) {
        sim_reader_note(reader, word->argument, "PaddleNLP ignores %s %s", word->word, where);
    } else {
        for (char **flag = flags; *flag != NULL; flag++)
            sim_reader_put(reader, word->argument, *flag,
                           g_str_has_prefix(word->word, "disable_") ? "false" : "true");
    }
}

/* PaddleNLP looks at an argument only where its @degree is over 1. */
static void read_words(SimReader *reader, const char *argument, gint64 degree)
{
    const char *known[G_N_ELEMENTS(words) + 1] = {NULL};
    gsize n_known = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(words) && degree > 1; i++) {
        if (!g_str_equal(words[i].argument, argument))
            continue;
        known[n_known++] = words[i].word;
        if (has_word(reader, argument, words[i].word))
            apply_word(reader, &words[i]);
    }
    if (degree > 1)
        refuse_unknown_words(reader, argument, known);
    else if (*sim_their_word(reader, argument, "") != '\0')
        sim_reader_note(reader, argument, "has no effect where that degree is 1");
}

static void check_rules(SimReader *reader, gint64 shard, gint64 replicas)
{
    gint64 stage = shard > 1 ? sim_our_count(reader, "parallel.zero") : 0;
    gint64 ep = sim_our_count(reader, "parallel.ep");
    gboolean is_pipeline = sim_our_count(reader, "parallel.pp") > 1;
    gboolean has_fp32_gradients = !sim_list_has("fp16 bf16", sim_our_word(reader, "grad_dtype"));
    gboolean has_master = has_fp32_gradients && sim_their_flag(reader, "amp_master_grad");
    gboolean splits = stage == 1 && sim_our_flag(reader, "paddle.split_param");
    gboolean overlaps =
        is_pipeline && (has_word(reader, PIPELINE, "enable_sharding_comm_overlap") ||
                        has_word(reader, PIPELINE, "enable_dp_comm_overlap"));
    gboolean offloads = stage == 2 && has_word(reader, "sharding", "offload");
#define HAS(word) (shard > 1 && has_word(reader, SHARDING, word))
    const struct {
        gboolean is_broken;
        const char *name, *what;
    } rules[] = {
        {stage > 1 && is_pipeline, "sharding", "stage2 and stage3 in a pipeline; use stage1"},
        {stage == 3 && sim_our_count(reader, "parallel.tp") > 1, "sharding",
         "stage3 with tensor parallelism; use stage1 or stage2"},
        {stage > 1 && has_master && replicas > 1, "amp_master_grad",
         "it with replicas of a stage2 or stage3 group; set sharding_parallel_degree to -1"},
        {offloads && (has_master || replicas > 1 || !sim_their_flag(reader, "fp16")), "sharding",
         "stage2 offload except in fp16, with no amp_master_grad and no replicas"},
        {splits && !has_fp32_gradients, SHARDING, "split_param without amp_master_grad; set that"},
        {splits && sim_our_flag(reader, "paddle.tensor_fusion"), SHARDING,
         "split_param with enable_stage1_tensor_fusion; keep one"},
        {HAS("enable_stage1_broadcast_overlap") && (stage != 1 || HAS("split_param")), SHARDING,
         "enable_stage1_broadcast_overlap except in stage1 without split_param"},
        {HAS("enable_stage1_allgather_overlap") && (stage != 1 || !HAS("split_param")), SHARDING,
         "enable_stage1_allgather_overlap except in stage1 with split_param"},
        {HAS("disable_stage1_reduce_avg") && stage != 1, SHARDING,
         "disable_stage1_reduce_avg except in stage1"},
        {HAS("enable_stage2_overlap") && stage != 2, SHARDING,
         "enable_stage2_overlap except in stage2"},
        {overlaps && replicas > 1, PIPELINE,
         "overlap with a data-parallel degree over 1; set sharding_parallel_degree to -1"},
        {overlaps && shard > 1 && !has_fp32_gradients, PIPELINE,
         "overlap without amp_master_grad; set that"},
        {ep > 1 && replicas > 1, "expert_parallel_degree",
         "it with a data-parallel degree over 1; set sharding_parallel_degree to -1"},
        {shard > 1 && shard % ep != 0, "expert_parallel_degree",
         "a degree that does not divide sharding_parallel_degree"},
    };
#undef HAS
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (rules[i].is_broken)
            sim_reader_refuse(reader, rules[i].name, "PaddleNLP refuses %s", rules[i].what);
    }
}

/* A sharding degree of -1 takes all the ranks that remain. Paddle shards no state over sep. */
static gint64 resolve_sharding_group(SimReader *reader, gint64 dp)
{
    gint64 shard = sim_our_count(reader, "parallel.shard");
    if (sim_our_count(reader, "parallel.zero") == 0)
        return 1;
    if (shard > 0 && dp % shard != 0)
        sim_reader_refuse(reader, "sharding_parallel_degree",
                          "does not divide the %" PRId64
                          " ranks that the other degrees leave; change it, or set devices",
                          dp);
    if (shard == 0 && sim_our_count(reader, "parallel.cp") > 1)
        sim_reader_default_count(reader, "parallel.shard", dp);
    return shard > 0 ? shard : dp;
}

void sim_paddlenlp_finish_layout(SimReader *reader)
{
    gint64 dp = sim_our_count(reader, "parallel.dp");
    gint64 shard = resolve_sharding_group(reader, dp);
    read_words(reader, SHARDING, shard);
    read_words(reader, PIPELINE, sim_our_count(reader, "parallel.pp"));
    read_words(reader, TENSOR, sim_our_count(reader, "parallel.tp"));
    gint64 replicas = sim_their_count(reader, REPLICAS, -1);
    if (replicas > 0 && replicas != dp / shard)
        sim_reader_warn(reader, REPLICAS,
                        "%" PRId64 " is left out: PaddleNLP computes it from the world size and "
                        "the other degrees, which give %" PRId64,
                        replicas, dp / shard);
    check_rules(reader, shard, dp / shard);
    if (sim_our_count(reader, "parallel.zero") < 3)
        sim_reader_default(reader, "overlap.dp", "false");
}
