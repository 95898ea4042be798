#include "input/batch.h"

#include <inttypes.h>

#include "core/error.h"
#include "core/integers.h"
#include "input/schema.h"

#define ACCUMULATION "gradient_accumulation_steps"

gint64 sim_batch_read_count(const SimSettings *settings, const char *key, GError **error)
{
    const SimKey *row = sim_workload_keys;
    while (!g_str_equal(row->name, key))
        row++;
    SimKey rows[] = {*row, {0}};
    rows[0].offset = 0;
    rows[0].is_required = FALSE;

    gint64 count = 0;
    if (!sim_keys_read(rows, settings, "", &count, *error == NULL ? error : NULL))
        return row->fallback != NULL ? g_ascii_strtoll(row->fallback, NULL, 10) : 0;
    return count;
}

typedef struct {
    SimSettings *settings;
    GPtrArray *notes;
    GError *error;
} Batch;

static gboolean has(const Batch *batch, const char *key)
{
    return sim_settings_get(batch->settings, key) != NULL;
}

static gint64 count(Batch *batch, const char *key)
{
    return sim_batch_read_count(batch->settings, key, &batch->error);
}

/* A count that is 1 if absent. */
static gint64 factor(Batch *batch, const char *key)
{
    gint64 value = count(batch, key);
    return value > 0 ? value : 1;
}

/* The value takes on the origin of @cause, and its place among the sources. */
static void derive(Batch *batch, const char *key, double value, const char *cause)
{
    const SimSetting *from = sim_settings_get(batch->settings, cause);
    g_autofree char *origin = g_strdup(from != NULL ? from->origin : batch->settings->origin);
    g_autoptr(cJSON) number = cJSON_CreateNumber(value);
    batch->settings->turn = from != NULL ? from->turn : 0;
    sim_settings_put(batch->settings, key, number, origin);
}

static void refuse(Batch *batch, const char *key, const char *message)
{
    if (batch->error == NULL)
        sim_settings_set_error(batch->settings, key, &batch->error, "%s", message);
}

/* Removes the earliest of the contradicting @keys, and among equals the first in the list. That
 * needs a later source, @rival's if none of theirs: one file, or --set, must agree with itself. */
static void drop_earliest(Batch *batch, const char *const *keys, const char *rival,
                          const char *problem)
{
    const SimSetting *earliest = sim_settings_get(batch->settings, keys[0]);
    guint last_turn = has(batch, rival) ? sim_settings_get(batch->settings, rival)->turn : 0;
    for (; *keys != NULL; keys++) {
        const SimSetting *setting = sim_settings_get(batch->settings, *keys);
        earliest = setting->turn < earliest->turn ? setting : earliest;
        last_turn = MAX(last_turn, setting->turn);
    }
    g_autofree char *key = g_strdup(earliest->key);
    g_autofree char *message = g_strconcat(problem, "; change or remove one of them", NULL);
    if (!earliest->is_default &&
        (earliest->turn == last_turn || g_str_has_prefix(earliest->origin, "--set")))
        refuse(batch, key, message);
    else if (!earliest->is_default)
        sim_note(batch->notes, "%s: %s: gives way to later settings, as %s", earliest->origin, key,
                 problem);
    sim_settings_remove(batch->settings, key);
}

static gint64 replica_devices(Batch *batch)
{
    gint64 product = factor(batch, "parallel.tp") * factor(batch, "parallel.pp");
    return MIN(product * factor(batch, "parallel.cp"), SIM_MAX_DEVICES + 1);
}

static void resolve_devices(Batch *batch)
{
    gint64 devices = count(batch, "devices");
    gint64 replica = replica_devices(batch);
    gint64 dp = count(batch, "parallel.dp");
    if (has(batch, "parallel.dp") && devices != dp * replica) {
        g_autofree char *problem = g_strdup_printf(
            "devices (%" PRId64 ") is not parallel.dp (%" PRId64 ") x tp x pp x cp (%" PRId64 ")",
            devices, dp, replica);
        drop_earliest(batch, (const char *[]){"parallel.dp", "devices", NULL}, "devices", problem);
    }
    if (has(batch, "parallel.dp"))
        return;
    g_autofree char *problem =
        g_strdup_printf("%" PRId64 " is not a multiple of tp x pp x cp (%" PRId64
                        "); set devices=%" PRId64 ", or change the degrees",
                        devices, replica, sim_round_up(devices, replica));
    if (devices % replica != 0)
        refuse(batch, "devices", problem);
    derive(batch, "parallel.dp", (double)sim_divide_up(devices, replica), "devices");
}

/* The sharding group, and the grid of experts, must each divide the ranks that they lie in. */
static void assume_dp(Batch *batch)
{
    gint64 grid = factor(batch, "parallel.ep") * factor(batch, "parallel.expert_tp");
    gint64 experts = MIN(grid, SIM_MAX_DEVICES);
    experts /= sim_gcd(experts, factor(batch, "parallel.tp"));
    experts /= sim_gcd(experts, factor(batch, "parallel.cp"));
    gint64 dp = sim_lcm(factor(batch, "parallel.shard"), experts);
    sim_warn(batch->notes,
             "no world size is given, so the smallest is assumed: %" PRId64 ", with dp %" PRId64
             "; set devices or parallel.dp",
             MIN(dp, SIM_MAX_DEVICES) * replica_devices(batch), dp);
    derive(batch, "parallel.dp", (double)dp, "parallel.dp");
}

/* @key = global_batch / (@other x gradient_accumulation_steps) */
static void divide_batch(Batch *batch, const char *key, const char *other)
{
    gint64 global = count(batch, "global_batch");
    gint64 accumulation = factor(batch, ACCUMULATION);
    gint64 divisor = factor(batch, other) * accumulation;
    g_autofree char *problem =
        g_strdup_printf("%" PRId64 " is not a multiple of %s x " ACCUMULATION " (%" PRId64
                        " x %" PRId64 "); set global_batch=%" PRId64 " or a multiple of that",
                        global, other, count(batch, other), accumulation, divisor);
    if (global % divisor != 0)
        refuse(batch, "global_batch", problem);
    derive(batch, key, (double)sim_divide_up(global, divisor), "global_batch");
}

static double batch_product(Batch *batch)
{
    return (double)count(batch, "micro_batch") * (double)count(batch, ACCUMULATION) *
           (double)count(batch, "parallel.dp");
}

static gboolean has_all_three(const Batch *batch)
{
    return has(batch, "global_batch") && has(batch, "micro_batch") && has(batch, ACCUMULATION);
}

static void check_batch(Batch *batch)
{
    gint64 global = count(batch, "global_batch");
    if (!has_all_three(batch) || batch_product(batch) == (double)global)
        return;
    g_autofree char *problem =
        g_strdup_printf("global_batch (%" PRId64 ") is not micro_batch x " ACCUMULATION
                        " x dp (%" PRId64 " x %" PRId64 " x %" PRId64 ")",
                        global, count(batch, "micro_batch"), count(batch, ACCUMULATION),
                        count(batch, "parallel.dp"));
    drop_earliest(batch, (const char *[]){ACCUMULATION, "global_batch", "micro_batch", NULL},
                  "parallel.dp", problem);
}

/* Three numbers from one source state its world size. */
static gboolean batch_gives_dp(const Batch *batch)
{
    if (!has_all_three(batch))
        return FALSE;
    const SimSetting *accumulation = sim_settings_get(batch->settings, ACCUMULATION);
    const SimSetting *global = sim_settings_get(batch->settings, "global_batch");
    return !accumulation->is_default &&
           (accumulation->turn >= global->turn || g_str_has_prefix(accumulation->origin, "--set"));
}

static void resolve(Batch *batch, gboolean has_launcher)
{
    if (has(batch, "devices") && count(batch, "devices") > 0)
        resolve_devices(batch);
    else if (!has(batch, "parallel.dp") && batch_gives_dp(batch))
        divide_batch(batch, "parallel.dp", "micro_batch");
    else if (!has(batch, "parallel.dp") && has_launcher)
        assume_dp(batch);

    check_batch(batch);
    if (has(batch, ACCUMULATION) && has(batch, "global_batch") && !has(batch, "micro_batch"))
        divide_batch(batch, "micro_batch", "parallel.dp");
    else if (has(batch, ACCUMULATION) && !has(batch, "global_batch") &&
             (has(batch, "micro_batch") || !has_launcher))
        derive(batch, "global_batch", batch_product(batch), ACCUMULATION);
    if (has_launcher && !has(batch, "micro_batch"))
        sim_warn(batch->notes, "no micro-batch size is given, so 1 is assumed; set micro_batch");
}

gboolean sim_batch_resolve(SimSettings *settings, gboolean has_launcher, GPtrArray *notes,
                           GError **error)
{
    Batch batch = {settings, notes, NULL};
    settings->stated =
        (SimStatedKeys){has(&batch, "devices"), has(&batch, "parallel.dp"),
                        has(&batch, "global_batch"), sim_settings_is_given(settings, ACCUMULATION)};
    count(&batch, "global_batch");
    count(&batch, ACCUMULATION);
    if (batch.error == NULL)
        resolve(&batch, has_launcher);
    sim_settings_remove(settings, "devices");
    sim_settings_remove(settings, ACCUMULATION);
    if (batch.error != NULL)
        g_propagate_error(error, batch.error);
    return batch.error == NULL;
}
