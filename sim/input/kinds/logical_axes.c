#include "input/kinds/logical_axes.h"

#include <string.h>

#include "core/error.h"
#include "core/integers.h"
#include "input/formats/format.h"
#include "input/kinds/mesh.h"

/* The first name is MaxText's. The usual axes are those of its base rules, and their synonyms. */
#define DATA "data batch dp replica "
#define FSDP "fsdp fsdp_transpose "
#define TENSOR "tensor model tp "
#define SEQUENCE "sequence context "

static const struct {
    const char *names, *usual_axes;
    guint demand; /* on the links: tensor parallelism talks most, and replicas least */
} logical_axes[SIM_N_LOGICAL_AXES] = {
    [SIM_LOGICAL_BATCH] = {"activation_batch batch", DATA FSDP "expert", 0},
    [SIM_LOGICAL_LENGTH] = {"activation_length length seq", SEQUENCE, 2},
    [SIM_LOGICAL_NORM_LENGTH] = {"activation_norm_length", SEQUENCE, 2},
    [SIM_LOGICAL_ACTIVATION_EMBED] = {"activation_embed", TENSOR, 4},
    [SIM_LOGICAL_ACTIVATION_HEADS] = {"activation_heads", TENSOR, 4},
    [SIM_LOGICAL_ACTIVATION_MLP] = {"activation_mlp", TENSOR, 4},
    [SIM_LOGICAL_ACTIVATION_VOCAB] = {"activation_vocab", TENSOR, 4},
    [SIM_LOGICAL_EMBED] = {"embed hidden", FSDP SEQUENCE "expert", 1},
    [SIM_LOGICAL_HEADS] = {"heads q_heads", TENSOR, 4},
    [SIM_LOGICAL_MLP] = {"mlp ffn", TENSOR, 4},
    [SIM_LOGICAL_VOCAB] = {"vocab", TENSOR, 4},
    [SIM_LOGICAL_EXPERTS] = {"exp expert experts", "expert", 3},
    [SIM_LOGICAL_LAYERS] = {"layers", "stage", 0},
};

static guint find_logical_axis(const char *name)
{
    guint logical = 0;
    while (logical < SIM_N_LOGICAL_AXES && !sim_list_has(logical_axes[logical].names, name))
        logical++;
    return logical;
}

static void use_usual_rules(SimWorkload *workload)
{
    SimNamedMesh *mesh = &workload->parallel.mesh;
    for (guint logical = 0; logical < SIM_N_LOGICAL_AXES; logical++) {
        for (guint axis = 0; axis < mesh->n_axes; axis++) {
            if (sim_list_has(logical_axes[logical].usual_axes, mesh->axes[axis].name))
                mesh->rules[logical] = sim_tuple_append(mesh->rules[logical], axis);
        }
    }
    sim_note(workload->notes, "no sharding is given, so MaxText's rules are used for axes that are "
                              "named data, fsdp, tensor, sequence, expert or stage");
}

static gboolean refuse_name(const SimWorkload *workload, const char *key, const char *name,
                            GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < SIM_N_LOGICAL_AXES; i++)
        g_ptr_array_add(names,
                        g_strndup(logical_axes[i].names, strcspn(logical_axes[i].names, " ")));
    g_ptr_array_add(names, NULL);
    g_autofree char *choices = sim_describe_choices(name, (const char *const *)names->pdata);
    return sim_settings_refuse(workload->settings, key, error,
                               "not a logical axis of a transformer; %s", choices);
}

/* MaxText's list has rules for much else, and the first rule for a name is the one that counts. */
static gboolean read_rule(SimWorkload *workload, const char *name, const cJSON *axes,
                          gboolean is_listed, guint *given, GError **error)
{
    g_autofree char *key = is_listed ? g_strdup("sharding") : g_strconcat("sharding.", name, NULL);
    guint logical = find_logical_axis(name);
    gboolean follows_heads = sim_list_has("kv_heads activation_kv_heads", name);
    if (logical == SIM_N_LOGICAL_AXES && !is_listed && !follows_heads)
        return refuse_name(workload, key, name, error);
    SimTuple tuple = 0;
    if (!sim_read_tuple(workload, key, axes, &tuple, &(guint){0}, error))
        return FALSE;
    if (logical == SIM_N_LOGICAL_AXES && tuple != 0)
        sim_warn(workload->notes, "the rule for %s is not modelled%s", name,
                 follows_heads ? ": key-value heads follow heads" : "");
    if (logical < SIM_N_LOGICAL_AXES && !(*given & (1U << logical))) {
        workload->parallel.mesh.rules[logical] = tuple;
        *given |= 1U << logical;
    }
    return TRUE;
}

/* What has no rule of its own takes the sharding that would propagate to it. */
static void propagate(SimTuple *rules, guint given)
{
    static const SimLogicalAxis sources[][2] = {
        {SIM_LOGICAL_NORM_LENGTH, SIM_LOGICAL_LENGTH},
        {SIM_LOGICAL_ACTIVATION_HEADS, SIM_LOGICAL_HEADS},
        {SIM_LOGICAL_ACTIVATION_MLP, SIM_LOGICAL_MLP},
        {SIM_LOGICAL_ACTIVATION_VOCAB, SIM_LOGICAL_VOCAB},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(sources); i++) {
        if (!(given & (1U << sources[i][0])))
            rules[sources[i][0]] = rules[sources[i][1]];
    }
}

static gboolean read_rules(SimWorkload *workload, GError **error)
{
    const SimSetting *list = sim_settings_get(workload->settings, "sharding");
    g_autoptr(cJSON) section = sim_settings_section(workload->settings, "sharding");
    const cJSON *rules = list != NULL ? list->value : section;
    if (list == NULL && section->child == NULL) {
        use_usual_rules(workload);
        return TRUE;
    }
    guint given = 0;
    for (const cJSON *rule = rules->child; rule != NULL || given == 0; rule = rule->next) {
        if (rule == NULL ||
            (list != NULL && (!cJSON_IsArray(rule) || cJSON_GetArraySize(rule) != 2 ||
                              !cJSON_IsString(rule->child))))
            return sim_settings_refuse(
                workload->settings, "sharding", error,
                "give rules such as {\"activation_batch\": \"data\", \"mlp\": "
                "\"model\"}, or a list of such pairs");
        if (!read_rule(workload, list != NULL ? rule->child->valuestring : rule->string,
                       list != NULL ? rule->child->next : rule, list != NULL, &given, error))
            return FALSE;
    }
    propagate(workload->parallel.mesh.rules, given);
    return TRUE;
}

/* An axis splits one dimension of a tensor: stages come first, then the batch, then the length. */
static void settle_conflicts(SimWorkload *workload)
{
    SimNamedMesh *mesh = &workload->parallel.mesh;
    SimTuple *rules = mesh->rules;
    for (guint logical = 0; logical < SIM_LOGICAL_LAYERS; logical++) {
        guint taken = sim_tuple_set(rules[SIM_LOGICAL_LAYERS]);
        if (logical > SIM_LOGICAL_BATCH && logical < SIM_LOGICAL_EMBED)
            taken |= sim_tuple_set(rules[SIM_LOGICAL_BATCH]);
        if (logical > SIM_LOGICAL_NORM_LENGTH && logical < SIM_LOGICAL_EMBED)
            taken |= sim_tuple_set(rules[SIM_LOGICAL_LENGTH]);
        if (logical == SIM_LOGICAL_ACTIVATION_EMBED)
            taken |= sim_tuple_set(rules[SIM_LOGICAL_NORM_LENGTH]);
        rules[logical] = sim_tuple_filter(rules[logical], ~taken);
    }
    if (workload->transformer.experts == 0)
        rules[SIM_LOGICAL_EXPERTS] = 0;

    guint data = sim_tuple_set(rules[SIM_LOGICAL_BATCH]) | sim_tuple_set(rules[SIM_LOGICAL_LENGTH]);
    for (guint axis = 0; axis < mesh->n_axes; axis++) {
        gboolean is_used = FALSE;
        for (guint logical = 0; logical < SIM_N_LOGICAL_AXES; logical++) {
            if (!(sim_tuple_set(rules[logical]) & (1U << axis)))
                continue;
            gboolean is_fsdp = logical >= SIM_LOGICAL_EMBED && logical <= SIM_LOGICAL_VOCAB &&
                               (data & (1U << axis));
            mesh->demands[axis] =
                MAX(mesh->demands[axis], is_fsdp ? 1 : logical_axes[logical].demand);
            is_used = TRUE;
        }
        if (!is_used)
            sim_warn(workload->notes, "no rule uses the axis %s, so all work is repeated along it",
                     mesh->axes[axis].name);
    }
}

/* Tokens reach experts from a residual stream that is split by length over the tensor axes. */
static gboolean adapt_to_experts(SimWorkload *workload, guint data, GError **error)
{
    SimNamedMesh *mesh = &workload->parallel.mesh;
    SimTuple *rules = mesh->rules;
    guint tensor = sim_tuple_set(rules[SIM_LOGICAL_ACTIVATION_HEADS]);
    if (sim_tuple_set(rules[SIM_LOGICAL_EXPERTS]) & ~data)
        return sim_settings_refuse(workload->settings, "sharding", error,
                                   "exp takes an axis that does not split the tokens; add it to "
                                   "activation_batch, as MaxText does");
    if (sim_tuple_set(rules[SIM_LOGICAL_ACTIVATION_MLP]) != tensor ||
        (sim_tuple_set(rules[SIM_LOGICAL_MLP]) & ~data) != tensor)
        return sim_settings_refuse(workload->settings, "sharding", error,
                                   "experts are modelled only where mlp and heads have the same "
                                   "axes; give them that");
    SimTuple lengths = rules[SIM_LOGICAL_LENGTH];
    for (SimTuple left = rules[SIM_LOGICAL_ACTIVATION_HEADS]; left != 0;
         left = sim_tuple_rest(left))
        lengths = sim_tuple_append(lengths, sim_tuple_first(left));
    if (sim_tuple_set(lengths) != sim_tuple_set(rules[SIM_LOGICAL_NORM_LENGTH]) ||
        rules[SIM_LOGICAL_ACTIVATION_EMBED] != 0)
        sim_warn(workload->notes, "with experts, the tensor axes split the residual stream by its "
                                  "length, whatever the rules say");
    rules[SIM_LOGICAL_NORM_LENGTH] = lengths;
    rules[SIM_LOGICAL_ACTIVATION_EMBED] = 0;
    return TRUE;
}

/* The vocabulary is always padded, and key-value heads that are too few are copied. */
static gboolean check_extents(const SimWorkload *workload, guint data, GError **error)
{
    const SimTransformerShape *model = &workload->transformer;
    gint64 heads = sim_layers_have(model, &sim_block_attention) ? model->heads : 0;
    gint64 ffn = sim_layers_have(model, &sim_block_mlp) ? model->ffn : 0;
    const struct {
        const char *what;
        gint64 extent;
        SimLogicalAxis logical;
    } extents[] = {
        {"model.hidden", model->hidden, SIM_LOGICAL_ACTIVATION_EMBED},
        {"model.hidden", model->hidden, SIM_LOGICAL_EMBED},
        {"model.heads", heads, SIM_LOGICAL_ACTIVATION_HEADS},
        {"model.heads", heads, SIM_LOGICAL_HEADS},
        {"model.ffn", ffn, SIM_LOGICAL_ACTIVATION_MLP},
        {"model.ffn", ffn, SIM_LOGICAL_MLP},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(extents); i++) {
        SimTuple tuple = sim_tuple_filter(workload->parallel.mesh.rules[extents[i].logical], ~data);
        if (!sim_check_divisible(workload, "sharding", extents[i].what, extents[i].extent, tuple,
                                 error))
            return FALSE;
    }
    gint64 n_parts = sim_tuple_size(&workload->parallel.mesh,
                                    workload->parallel.mesh.rules[SIM_LOGICAL_NORM_LENGTH]);
    return workload->seq % n_parts == 0 ||
           sim_settings_refuse(workload->settings, "seq", error,
                               "the rules cut it into %" G_GINT64_FORMAT
                               " parts; use %" G_GINT64_FORMAT,
                               n_parts, sim_round_up(workload->seq, n_parts));
}

static gboolean refuse_degrees(const SimWorkload *workload, GError **error)
{
    static const char *const keys[] = {
        "parallel.dp",    "parallel.tp",
        "parallel.pp",    "parallel.cp",
        "parallel.ep",    "parallel.zero",
        "parallel.shard", "parallel.expert_tp",
        "parallel.order", "parallel.sequence_parallel",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (sim_settings_is_given(workload->settings, keys[i]))
            return sim_settings_refuse(
                workload->settings, keys[i], error,
                "mesh and sharding stand in its place; remove one or the other");
    }
    if (workload->runtime.habits.sharding_rules != SIM_RULES_TORCH)
        return sim_settings_refuse(workload->settings, "framework", error,
                                   "has no named meshes; use xla");
    if (workload->runtime.fsdp.reshard_after_forward > 1)
        return sim_settings_refuse(workload->settings, "fsdp.reshard_after_forward", error,
                                   "a named mesh takes only true or false; give one of those");
    return TRUE;
}

static void set_degrees(SimWorkload *workload, guint data)
{
    const SimNamedMesh *mesh = &workload->parallel.mesh;
    SimParallelism *parallel = &workload->parallel;
    guint weights = 0;
    for (guint logical = SIM_LOGICAL_EMBED; logical <= SIM_LOGICAL_VOCAB; logical++)
        weights |= sim_tuple_set(mesh->rules[logical]);
    parallel->dp = sim_tuple_size(mesh, mesh->rules[SIM_LOGICAL_BATCH]);
    parallel->cp = sim_tuple_size(mesh, mesh->rules[SIM_LOGICAL_LENGTH]);
    parallel->tp = parallel->expert_tp =
        sim_tuple_size(mesh, mesh->rules[SIM_LOGICAL_ACTIVATION_HEADS]);
    parallel->pp = sim_tuple_size(mesh, mesh->rules[SIM_LOGICAL_LAYERS]);
    parallel->ep = sim_tuple_size(mesh, mesh->rules[SIM_LOGICAL_EXPERTS]);
    parallel->shard = 1;
    for (guint axis = 0; axis < mesh->n_axes; axis++)
        parallel->shard *= weights & data & (1U << axis) ? mesh->axes[axis].size : 1;
    parallel->zero = parallel->shard > 1 ? 3 : 0;
    parallel->sequence_parallel = workload->transformer.experts > 0;
    if (!sim_settings_is_given(workload->settings, "micro_batch") && parallel->pp == 1)
        workload->parallel.micro_batch = MAX(workload->parallel.global_batch / parallel->dp, 1);
}

gboolean sim_read_logical_axes(SimWorkload *workload, GError **error)
{
    if (!sim_read_mesh(workload, error))
        return FALSE;
    if (!workload->parallel.mesh.is_given)
        return TRUE;
    if (!refuse_degrees(workload, error) || !read_rules(workload, error))
        return FALSE;
    settle_conflicts(workload);
    const SimTuple *rules = workload->parallel.mesh.rules;
    guint data = sim_tuple_set(rules[SIM_LOGICAL_BATCH]) | sim_tuple_set(rules[SIM_LOGICAL_LENGTH]);
    if (workload->transformer.experts > 0 && !adapt_to_experts(workload, data, error))
        return FALSE;
    set_degrees(workload, data);
    return check_extents(workload, data, error);
}
