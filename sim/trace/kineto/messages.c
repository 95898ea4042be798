/* The kind, size and group of a collective, from the arguments of its event. */
#include <string.h>

#include "core/job/parallelism.h"
#include "trace/kineto/events.h"

static const double max_message_bytes = 1e15;

/* "[0, 8, 16]". The profiler shortens a long list with "...", and may leave it empty. */
static GArray *parse_ranks(const char *text)
{
    GArray *ranks = g_array_new(FALSE, FALSE, sizeof(guint));
    for (const char *at = text + strspn(text, "[, "); g_ascii_isdigit(*at);
         at += strspn(at, ", ")) {
        char *end = NULL;
        guint64 rank = g_ascii_strtoull(at, &end, 10);
        g_array_append_vals(ranks, &(guint){(guint)MIN(rank, SIM_MAX_DEVICES)}, 1);
        at = end;
    }
    return ranks;
}

static gint by_number(gconstpointer a, gconstpointer b)
{
    return (gint) * (const guint *)a - (gint) * (const guint *)b;
}

static void read_members(SimProfileGroup *group, GArray *list)
{
    g_array_sort(list, by_number);
    const guint *ranks = (const guint *)list->data;
    group->first = ranks[0];
    group->stride = list->len > 1 ? ranks[1] - ranks[0] : 1;
    group->n_ranks = MAX(group->n_ranks, list->len);
    gboolean is_even = TRUE;
    g_autoptr(GString) listed = g_string_new("");
    for (guint i = 0; i < list->len; i++) {
        is_even &= ranks[i] == group->first + i * group->stride;
        g_string_append_printf(listed, "%u,", ranks[i]);
    }
    group->listed = is_even ? NULL : g_intern_string(listed->str);
    if (!is_even && list->len < group->n_ranks)
        group->n_ranks = 0;
}

static SimProfileGroup read_group(const cJSON *args)
{
    gint64 size = sim_json_count(args, "Group size", SIM_MAX_DEVICES);
    SimProfileGroup group = {
        .n_ranks = (guint)MAX(size, 0),
        .name = g_intern_string(sim_json_text_or_empty(args, "Process Group Name")),
        .label = g_intern_string(sim_json_text_or_empty(args, "Process Group Description")),
    };
    g_autoptr(GArray) ranks = parse_ranks(sim_json_text_or_empty(args, "Process Group Ranks"));
    gint64 first = sim_json_count(args, "Global rank start", SIM_MAX_DEVICES);
    gint64 stride = sim_json_count(args, "Global rank stride", SIM_MAX_DEVICES);
    if (ranks->len > 0) {
        read_members(&group, ranks);
    } else if (first >= 0 && stride > 0) {
        group.first = (guint)first;
        group.stride = (guint)stride;
    } else {
        group.is_assumed = size < 0;
    }
    return group;
}

/* Of the first input, from record_shapes. */
static double input_bytes(const cJSON *args)
{
    const cJSON *dims = cJSON_GetArrayItem(sim_json_member(args, "Input Dims"), 0);
    const char *type =
        cJSON_GetStringValue(cJSON_GetArrayItem(sim_json_member(args, "Input type"), 0));
    if (dims == NULL || !cJSON_IsArray(dims) || type == NULL)
        return 0;
    double size_bytes = sim_type_bytes_of_name(type);
    for (const cJSON *dim = dims->child; dim != NULL; dim = dim->next)
        size_bytes *= (double)MAX(sim_json_as_count(dim, max_message_bytes), 0);
    return size_bytes;
}

SimProfileMessage sim_kineto_message(const char *name, const cJSON *args)
{
    const char *own_name = sim_json_text_or_empty(args, "Collective name");
    SimProfileMessage message = {sim_collective_of_name(*own_name != '\0' ? own_name : name),
                                 .group = read_group(args)};
    gint64 n_in = sim_json_count(args, "In msg nelems", max_message_bytes);
    gint64 n_out = sim_json_count(args, "Out msg nelems", max_message_bytes);
    gint64 n_elements = message.collective == SIM_ALL_GATHER ? n_in : MAX(n_in, n_out);
    double size_bytes =
        n_elements >= 0
            ? (double)n_elements * sim_type_bytes_of_name(sim_json_text_or_empty(args, "dtype"))
            : input_bytes(args);
    message.size_bytes = size_bytes <= max_message_bytes ? (gint64)size_bytes : 0;
    return message;
}

void sim_kineto_complete_message(SimProfileMessage *message, gint world_size)
{
    SimProfileGroup *group = &message->group;
    if (group->stride == 0 && group->listed == NULL) {
        gboolean is_world = group->is_assumed || (gint)group->n_ranks == world_size;
        group->first = 0;
        group->stride = 1;
        group->n_ranks = is_world ? (guint)MAX(world_size, 0) : 0;
    }
    double size_bytes = (double)message->size_bytes * group->n_ranks;
    if (message->collective == SIM_ALL_GATHER)
        message->size_bytes = size_bytes <= max_message_bytes ? (gint64)size_bytes : 0;
}
