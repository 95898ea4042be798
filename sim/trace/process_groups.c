#include "trace/process_groups.h"

#include <math.h>

#include "core/error.h"
#include "core/job/parallelism.h"

static gint64 rank_gap(const SimMember *members, guint from, guint to)
{
    return (gint64)members[to].rank - members[from].rank;
}

/* How many blocks of @block members, from the first on, are each the one before plus one stride. */
static guint count_repeats(const SimMember *members, guint n_members, guint block)
{
    guint end = block;
    while (end < n_members && rank_gap(members, end - block, end) == rank_gap(members, 0, block))
        end++;
    return end / block;
}

cJSON *sim_lattice_describe(const SimMember *members, guint n_members)
{
    g_autoptr(cJSON) lattice = cJSON_CreateObject();
    cJSON_AddNumberToObject(lattice, "first", members[0].rank);
    cJSON *axes = cJSON_AddArrayToObject(lattice, "axes");
    for (guint block = 1, count = 0; block < n_members; block *= count) {
        count = count_repeats(members, n_members, block);
        if (count < 2)
            return NULL;
        int axis[] = {(int)count, (int)rank_gap(members, 0, block)};
        cJSON_AddItemToArray(axes, cJSON_CreateIntArray(axis, 2));
    }
    return g_steal_pointer(&lattice);
}

static gboolean append_rank(GArray *ranks, double rank)
{
    if (!(rank >= 0 && rank < SIM_MAX_DEVICES && rank == floor(rank)))
        return FALSE;
    g_array_append_vals(ranks, &(guint){(guint)rank}, 1);
    return TRUE;
}

static gboolean repeat(GArray *ranks, const cJSON *axis)
{
    double count = cJSON_GetNumberValue(cJSON_GetArrayItem(axis, 0));
    double stride = cJSON_GetNumberValue(cJSON_GetArrayItem(axis, 1));
    guint block = ranks->len;
    gboolean is_valid = count >= 2 && count == floor(count) && count * block <= SIM_MAX_DEVICES;
    while (is_valid && ranks->len < (guint)count * block)
        is_valid = append_rank(ranks, g_array_index(ranks, guint, ranks->len - block) + stride);
    return is_valid;
}

GArray *sim_group_read_ranks(const cJSON *members)
{
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(guint));
    gboolean is_list = cJSON_IsArray(members);
    const cJSON *items = is_list ? members : sim_json_member(members, "axes");
    gboolean is_valid = is_list || (cJSON_IsArray(items) &&
                                    append_rank(ranks, sim_json_number(members, "first", NAN)));
    for (const cJSON *item = is_valid ? items->child : NULL; is_valid && item != NULL;
         item = item->next)
        is_valid = is_list ? append_rank(ranks, cJSON_GetNumberValue(item)) : repeat(ranks, item);
    return is_valid ? g_steal_pointer(&ranks) : NULL;
}

GPtrArray *sim_list_memberships(const SimSchedule *schedule)
{
    GPtrArray *by_rank = g_ptr_array_new_with_free_func(g_free);
    for (guint rank = 0; rank < schedule->n_ranks; rank++)
        g_ptr_array_add(by_rank,
                        g_new0(SimMembership, sim_schedule_program(schedule, rank)->slots->len));
    for (guint communicator = 0; communicator < schedule->communicators->len; communicator++) {
        guint n_members = 0;
        const SimMember *members = sim_schedule_members(schedule, communicator, &n_members);
        for (guint i = 0; i < n_members; i++)
            ((SimMembership *)by_rank->pdata[members[i].rank])[members[i].slot] =
                (SimMembership){communicator, i};
    }
    return by_rank;
}

cJSON *sim_exchange_describe(const SimTokenExchange *exchange)
{
    if (!sim_deduplicates(exchange->dispatcher))
        return NULL;
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "dispatcher", sim_dispatcher_names[exchange->dispatcher]);
    cJSON_AddNumberToObject(object, "experts", (double)exchange->choice.experts);
    cJSON_AddNumberToObject(object, "top_k", (double)exchange->choice.top_k);
    cJSON_AddNumberToObject(object, "groups", (double)exchange->choice.groups);
    cJSON_AddNumberToObject(object, "top_groups", (double)exchange->choice.top_groups);
    cJSON_AddBoolToObject(object, "is_in_turn", exchange->choice.is_in_turn);
    cJSON_AddNumberToObject(object, "tokens", (double)exchange->n_tokens);
    cJSON_AddNumberToObject(object, "sms", (double)exchange->n_sms);
    cJSON_AddNumberToObject(object, "node_relief", exchange->node_relief);
    return object;
}

gboolean sim_exchange_read(const cJSON *described, SimTokenExchange *exchange)
{
    enum { MAX_EXPERTS = 1 << 20 };
    if (described == NULL)
        return TRUE;
    gint dispatcher = sim_find_name(sim_json_text(described, "dispatcher"), sim_dispatcher_names);
    SimExpertChoice choice = {
        .experts = sim_json_count(described, "experts", MAX_EXPERTS),
        .top_k = sim_json_count(described, "top_k", MAX_EXPERTS),
        .groups = sim_json_count(described, "groups", MAX_EXPERTS),
        .top_groups = sim_json_count(described, "top_groups", SIM_MAX_TOP_GROUPS),
        .is_in_turn = cJSON_IsTrue(sim_json_member(described, "is_in_turn")),
    };
    *exchange = (SimTokenExchange){
        (SimDispatcher)MAX(dispatcher, 0), choice, sim_json_count(described, "tokens", 1e15),
        sim_json_count(described, "sms", 1e6), sim_json_number(described, "node_relief", 0)};
    gboolean has_valid_groups =
        choice.groups == 0 || (choice.top_groups > 0 && choice.top_groups <= choice.groups &&
                               choice.top_k * choice.groups <= choice.experts * choice.top_groups);
    return dispatcher >= 0 && choice.top_k > 0 && choice.top_k <= choice.experts &&
           has_valid_groups && exchange->n_tokens >= 0 && exchange->n_sms > 0 &&
           exchange->node_relief >= 0 && exchange->node_relief <= 1;
}
