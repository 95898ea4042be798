/* What crosses a link does not depend on when it does, so this needs routes but no simulation. */
#include "study/explain/link_use.h"

#include <string.h>

#include "core/error.h"
#include "engine/channels.h"
#include "engine/host_traffic.h"
#include "study/result/result.h"

/* No key can give a link more, so a faster one stands for no limit. */
static const double most_bytes_per_s = 1e18;

/* A stored message, and how often a step sends it. */
typedef struct {
    SimCollective collective;
    double size_bytes, count;
} Sent;

typedef struct {
    const SimSchedule *schedule;
    const SimPlatform *platform;
    const SimChannels *channels;
    double (*pattern_bytes)[SIM_N_PATTERNS]; /* by communicator: on an edge of weight 1 */
} Traffic;

/* For each slot, a GArray of Sent. A message with a measured time uses no link. */
static GPtrArray *list_sent(const SimProgram *program)
{
    g_autofree double *counts = g_new0(double, program->ops->len + 1);
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);)
        counts[at.op_index]++;
    GPtrArray *slots = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    while (slots->len < program->slots->len)
        g_ptr_array_add(slots, g_array_new(FALSE, FALSE, sizeof(Sent)));
    for (guint index = 0; index < program->ops->len; index++) {
        const SimOp *op = sim_program_op(program, index);
        for (guint i = 0; i < op->n_messages && (op->measured_s == 0 || op->n_messages > 1); i++) {
            Sent sent = {op->collective, (double)op->messages[i].size_bytes, counts[index]};
            g_array_append_val(slots->pdata[op->messages[i].slot], sent);
        }
    }
    return slots;
}

static void sum_communicator(Traffic *traffic, guint communicator, const GArray *sent)
{
    SimGroupCost cost =
        sim_channels_cost(traffic->channels, traffic->schedule, traffic->platform, communicator);
    for (guint i = 0; i < sent->len; i++) {
        const Sent *message = &g_array_index(sent, Sent, i);
        SimFlowPlan plan = sim_plan_collective(message->collective, &cost, message->size_bytes);
        for (const SimFlowPhase *phase = plan.phases; phase < plan.phases + plan.n_phases; phase++)
            traffic->pattern_bytes[communicator][phase->pattern] +=
                message->count * phase->size_bytes;
    }
}

static void sum_communicators(Traffic *traffic)
{
    const SimSchedule *schedule = traffic->schedule;
    g_autoptr(GPtrArray) programs =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < schedule->programs->len; i++)
        g_ptr_array_add(programs, list_sent(schedule->programs->pdata[i]));
    for (guint communicator = 0; communicator < schedule->communicators->len; communicator++) {
        const SimMember *first = sim_schedule_members(schedule, communicator, &(guint){0});
        const GPtrArray *slots = programs->pdata[schedule->program_of_rank[first->rank]];
        sum_communicator(traffic, communicator, slots->pdata[first->slot]);
    }
}

/* What one communicator puts on one link. */
typedef struct {
    guint communicator, link;
    const char *axis;
    double busy_s;
} Load;

typedef void (*LoadVisitor)(const Load *load, gpointer data);

static void for_each_load(const Traffic *traffic, LoadVisitor visit, gpointer data)
{
    const SimChannels *channels = traffic->channels;
    for (guint communicator = 0; communicator < channels->groups->len; communicator++) {
        const SimRoutedGroup *group =
            &g_array_index(channels->groups, SimRoutedGroup, communicator);
        const SimMember *first = sim_schedule_members(traffic->schedule, communicator, &(guint){0});
        const char *axis =
            sim_program_slot(sim_schedule_program(traffic->schedule, first->rank), first->slot)
                ->axis;
        for (guint c = 0; c < group->n_channels; c++) {
            const SimChannel *channel = sim_channel(channels, group->first_channel + c);
            const SimCrossing *crossings = sim_channel_crossings(channels, channel);
            double size_bytes = traffic->pattern_bytes[communicator][channel->pattern];
            for (guint i = 0; size_bytes > 0 && i < channel->n_crossings; i++) {
                const SimLink *link = sim_platform_link(traffic->platform, crossings[i].link);
                if (link->is_shared ||
                    (link->number != SIM_ROUTE_LATENCY && link->bytes_per_s <= most_bytes_per_s))
                    visit(&(Load){communicator, crossings[i].link, axis,
                                  size_bytes * crossings[i].weight / link->bytes_per_s},
                          data);
            }
        }
    }
}

static void add_to_link(const Load *load, gpointer data)
{
    ((double *)data)[load->link] += load->busy_s;
}

char *sim_link_kind(const char *name)
{
    gsize length = strcspn(name, "0123456789");
    if (name[length] == '\0' && (g_str_has_suffix(name, "_UP") || g_str_has_suffix(name, "_DOWN")))
        length = (gsize)(strrchr(name, '_') - name);
    while (length > 0 && strchr("_-. ", name[length - 1]) != NULL)
        length--;
    return length > 0 ? g_strndup(name, length) : g_strdup("link");
}

/* The links of one kind that carry anything. */
typedef struct {
    guint n_links, busiest;
    double mean_s, busy_s;
    guint place;                   /* in the list, or SIM_MAX_LINK_KINDS if it is left out */
    cJSON *by_axis, *mean_by_axis; /* of its entry there */
} Use;

typedef struct {
    Use **use_of_link;
    SimKindSet *kinds; /* by communicator; or NULL */
    guint n_communicators;
} Split;

static void add_to_axis(const Load *load, gpointer data)
{
    const Split *split = data;
    const Use *use = split->use_of_link[load->link];
    if (use == NULL) /* its time has rounded to 0 */
        return;
    if (split->kinds != NULL && load->communicator < split->n_communicators)
        split->kinds[load->communicator] |= 1U << use->place;
    if (use->place == SIM_MAX_LINK_KINDS)
        return;
    sim_add_to_sum(use->mean_by_axis, load->axis, load->busy_s / use->n_links);
    if (load->link == use->busiest)
        sim_add_to_sum(use->by_axis, load->axis, load->busy_s);
}

static gint compare_uses(gconstpointer first, gconstpointer second)
{
    const Use *a = *(const Use *const *)first;
    const Use *b = *(const Use *const *)second;
    return (a->busy_s < b->busy_s) - (a->busy_s > b->busy_s);
}

static char *name_of(const SimPlatform *platform, guint link)
{
    return sim_platform_link_name(platform, sim_platform_link(platform, link)->number);
}

static GPtrArray *group_links(const SimPlatform *platform, const double *busy_s, Use **use_of_link)
{
    g_autoptr(GHashTable) by_kind = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *uses = g_ptr_array_new_with_free_func(g_free);
    for (guint link = 0; link < platform->links->len; link++) {
        if (busy_s[link] == 0)
            continue;
        g_autofree char *name = name_of(platform, link);
        g_autofree char *kind = sim_link_kind(name);
        Use *use = g_hash_table_lookup(by_kind, kind);
        if (use == NULL) {
            g_ptr_array_add(uses, use = g_new0(Use, 1));
            g_hash_table_insert(by_kind, g_steal_pointer(&kind), use);
        }
        use_of_link[link] = use;
        use->mean_s += (busy_s[link] - use->mean_s) / ++use->n_links;
        if (busy_s[link] > use->busy_s * (1 + 1e-9)) { /* of equals, the first is named */
            use->busy_s = busy_s[link];
            use->busiest = link;
        }
    }
    g_ptr_array_sort(uses, compare_uses);
    return uses;
}

static void describe_use(cJSON *object, const SimPlatform *platform, Use *use)
{
    const SimLink *busiest = sim_platform_link(platform, use->busiest);
    g_autofree char *name = name_of(platform, use->busiest);
    g_autofree char *kind = sim_link_kind(name);
    cJSON_AddStringToObject(object, "kind", kind);
    cJSON_AddNumberToObject(object, "count", use->n_links);
    cJSON_AddNumberToObject(object, "mean_busy_s", use->mean_s);
    use->mean_by_axis = cJSON_AddObjectToObject(object, "mean_by_axis_s");
    cJSON_AddStringToObject(object, "busiest", name);
    cJSON_AddNumberToObject(object, "bytes_per_s", busiest->bytes_per_s);
    cJSON_AddBoolToObject(object, "is_shared", busiest->is_shared);
    cJSON_AddNumberToObject(object, "busy_s", use->busy_s);
    use->by_axis = cJSON_AddObjectToObject(object, "by_axis_s");
}

static cJSON *list_uses(const Traffic *traffic, Split split)
{
    const SimPlatform *platform = traffic->platform;
    g_autofree double *busy_s = g_new0(double, platform->links->len + 1);
    g_autofree Use **use_of_link = split.use_of_link = g_new0(Use *, platform->links->len + 1);
    for_each_load(traffic, add_to_link, busy_s);
    g_autoptr(GPtrArray) uses = group_links(platform, busy_s, use_of_link);
    cJSON *list = cJSON_CreateArray();
    for (guint i = 0; i < uses->len; i++) {
        Use *use = uses->pdata[i];
        use->place = MIN(i, SIM_MAX_LINK_KINDS);
        if (i < SIM_MAX_LINK_KINDS)
            describe_use(sim_append_object(list), platform, use);
    }
    for_each_load(traffic, add_to_axis, &split);
    return list;
}

/* Links that are not shared count only if @kinds are asked for. */
static cJSON *find_use(const SimSchedule *schedule, SimPlatform *platform, SimKindSet *kinds,
                       GError **error)
{
    const SimPlatform *base = sim_platform_base(platform);
    if (base->uses_actors && (base->actor_feature != NULL || *base->simgrid_options != NULL))
        sim_note(platform->notes,
                 "how busy a link is counts its stated bandwidth, without profiles or SimGrid's "
                 "options, so it can be too low or over 100%%");
    Split split = {.kinds = kinds, .n_communicators = schedule->communicators->len};
    g_autoptr(SimSchedule) routed = sim_route_offloads(schedule, platform);
    schedule = routed != NULL ? routed : schedule;
    g_autoptr(SimChannels) channels = kinds != NULL
                                          ? sim_channels_route_all_links(schedule, platform, error)
                                          : sim_channels_route(schedule, platform, error);
    if (channels == NULL)
        return NULL;
    g_autofree double *bytes = g_new0(double, (gsize)SIM_N_PATTERNS * channels->groups->len + 1);
    Traffic traffic = {schedule, platform, channels, (double(*)[SIM_N_PATTERNS])bytes};
    sum_communicators(&traffic);
    return list_uses(&traffic, split);
}

cJSON *sim_find_link_use(const SimSchedule *schedule, SimPlatform *platform, GError **error)
{
    return find_use(schedule, platform, NULL, error);
}

cJSON *sim_find_use_of_all_links(const SimSchedule *schedule, SimPlatform *platform,
                                 SimKindSet **kinds, GError **error)
{
    *kinds = g_new0(SimKindSet, schedule->communicators->len + 1);
    return find_use(schedule, platform, *kinds, error);
}
