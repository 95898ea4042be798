/* What a node does, from its type and its attributes. */
#include <inttypes.h>
#include <string.h>

#include "core/error.h"
#include "core/job/parallelism.h"
#include "trace/chakra/job.h"

typedef enum {
    IS_CPU_OP,
    STREAM,
    THREAD,
    COMM_TYPE,
    COMM_SIZE,
    COMM_SRC,
    COMM_DST,
    COMM_TAG,
    TENSOR_SIZE,
    NUM_OPS,
    DURATION,
    HOST_TIME,
    LAG,
    EXTRA_LAUNCHES,
    MICROBATCH,
    HOST_RESOURCE,
    BLOCKS_HOST,
    IS_SHIFT,
    JOINS_PREVIOUS,
    N_NUMBERS,
} Number;

#define MAX_TIME_S 1e7

static const struct {
    const char *name;
    double min, max;
} numbers[N_NUMBERS] = {
    [IS_CPU_OP] = {"is_cpu_op", 0, 1},
    [STREAM] = {"stream", -9e18, 9e18},
    [THREAD] = {"tid", -9e18, 9e18},
    [COMM_TYPE] = {"comm_type", 0, SIM_N_CHAKRA_COLLECTIVES - 1},
    [COMM_SIZE] = {"comm_size", 0, 1e15},
    [COMM_SRC] = {"comm_src", -1, SIM_MAX_DEVICES - 1},
    [COMM_DST] = {"comm_dst", -1, SIM_MAX_DEVICES - 1},
    [COMM_TAG] = {"comm_tag", -9e18, 9e18},
    [TENSOR_SIZE] = {"tensor_size", 0, 1e15},
    [NUM_OPS] = {"num_ops", 0, 2e19},
    /* The rest are our own. */
    [DURATION] = {"duration_s", 0, MAX_TIME_S},
    [HOST_TIME] = {"host_s", 0, MAX_TIME_S},
    [LAG] = {"lag_s", 0, MAX_TIME_S},
    [EXTRA_LAUNCHES] = {"extra_launches", -1, 1e9},
    [MICROBATCH] = {"microbatch", 0, 9e18},
    [HOST_RESOURCE] = {"host_resource", 0, SIM_N_HOST_RESOURCES - 1},
    [BLOCKS_HOST] = {"blocks_host", 0, 1},
    [IS_SHIFT] = {"is_shift", 0, 1},
    [JOINS_PREVIOUS] = {"joins_previous", 0, 1},
};

typedef struct {
    double values[N_NUMBERS]; /* 0 where absent */
    gboolean has[N_NUMBERS];
} Numbers;

static gboolean read_number(const Et__Attribute *attribute, Numbers *found, GError **error)
{
    for (guint i = 0; i < N_NUMBERS; i++) {
        if (*attribute->name != *numbers[i].name || strcmp(attribute->name, numbers[i].name) != 0)
            continue;
        double value = sim_chakra_number(attribute);
        if (!(value >= numbers[i].min && value <= numbers[i].max))
            return sim_refuse(error, "%s: is not valid; give a number from %.15g to %.15g",
                              numbers[i].name, numbers[i].min, numbers[i].max);
        found->values[i] = value;
        found->has[i] = TRUE;
    }
    return TRUE;
}

static void read_group(const Et__Attribute *attribute, SimChakraWork *work)
{
    const char *text = sim_chakra_text(attribute);
    g_autofree char *number =
        text == NULL ? g_strdup_printf("%.17g", sim_chakra_number(attribute)) : NULL;
    work->group = sim_chakra_intern(text != NULL ? text : number);
}

static void check_dimensions(const Et__Attribute *attribute, GPtrArray *notes)
{
    gsize n_items =
        attribute->value_case == ET__ATTRIBUTE__VALUE_FLAGS ? attribute->flags->n_items : 0;
    for (gsize i = 0; i < n_items; i++) {
        if (!attribute->flags->items[i])
            sim_warn(notes, "involved_dim is not modelled, so a collective that leaves "
                            "out a dimension spans its whole group; name groups with pg_name");
    }
}

static gboolean read_attributes(const Et__Node *node, GPtrArray *notes, Numbers *found,
                                SimChakraWork *work, GError **error)
{
    for (gsize i = 0; i < node->n_attributes; i++) {
        const Et__Attribute *attribute = node->attributes[i];
        if (attribute->value_case == ET__ATTRIBUTE__VALUE__NOT_SET)
            continue;
        if (g_str_equal(attribute->name, "pg_name"))
            read_group(attribute, work);
        else if (g_str_equal(attribute->name, "phase"))
            work->phase =
                (SimPhase)MAX(sim_find_name(sim_chakra_text(attribute), sim_phase_names), 0);
        else if (g_str_equal(attribute->name, "involved_dim"))
            check_dimensions(attribute, notes);
        else if (!read_number(attribute, found, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_collective(const Numbers *found, GPtrArray *notes, SimChakraWork *work,
                                GError **error)
{
    if (!found->has[COMM_TYPE])
        return sim_refuse(error, "comm_type: missing; a collective needs one");
    guint type = (guint)found->values[COMM_TYPE];
    const SimChakraCollective *entry = &sim_chakra_collectives[type];
    work->kind = SIM_NODE_COLLECTIVE;
    work->collective = entry->collective;
    work->gathers = entry->gathers;
    if (!entry->is_exact)
        sim_note(notes, "each %s is timed as %s", entry->name,
                 sim_collective_names[entry->collective]);
    if (type == SIM_CHAKRA_BARRIER)
        work->size_bytes = 1;
    return TRUE;
}

/* PyTorch's converter writes messages with a duration and no peer. */
static gboolean read_message(const Et__Node *node, const Numbers *found, SimChakraWork *work,
                             GError **error)
{
    gboolean sends = node->type == ET__NODE_TYPE__SEND;
    Number peer = sends ? COMM_DST : COMM_SRC;
    work->collective = SIM_SENDRECV;
    if (found->values[IS_SHIFT] != 0) {
        work->kind = sends ? SIM_NODE_COLLECTIVE : SIM_NODE_MARKER;
        return TRUE;
    }
    work->kind = sends ? SIM_NODE_SEND : SIM_NODE_RECEIVE;
    work->peer = found->has[peer] ? (gint64)found->values[peer] : -1;
    work->tag = (gint64)found->values[COMM_TAG];
    return work->peer >= 0 || work->time_s > 0 ||
           sim_refuse(error, "%s: missing; a %s needs its peer, or a duration", numbers[peer].name,
                      sends ? "send" : "receive");
}

static void read_local_work(const Et__Node *node, const Numbers *found, SimChakraWork *work)
{
    gboolean is_copy = node->type == ET__NODE_TYPE__LOAD || node->type == ET__NODE_TYPE__STORE;
    work->size_bytes = (gint64)found->values[TENSOR_SIZE];
    work->flops = work->time_s == 0 ? found->values[NUM_OPS] : 0;
    if (found->values[BLOCKS_HOST] != 0) {
        work->kind = SIM_NODE_HOST_WAIT;
    } else if (found->has[HOST_RESOURCE]) {
        work->kind = SIM_NODE_OFFLOAD;
        work->resource = (SimHostResource)found->values[HOST_RESOURCE];
    } else if (is_copy && work->time_s == 0 && work->size_bytes > 0) {
        work->kind = SIM_NODE_OFFLOAD;
        work->resource = node->type == ET__NODE_TYPE__LOAD ? SIM_HOST_LINK_IN : SIM_HOST_LINK_OUT;
    } else if (found->values[IS_CPU_OP] != 0) {
        work->kind = work->time_s > 0 ? SIM_NODE_CPU : SIM_NODE_MARKER;
    } else if (work->time_s > 0 || (node->type == ET__NODE_TYPE__COMPUTE &&
                                    (work->flops > 0 || work->size_bytes > 0))) {
        work->kind = SIM_NODE_KERNEL;
    }
    /* Older converters give a kernel's stream as its thread. */
    if (work->kind == SIM_NODE_CPU || !found->has[STREAM])
        work->stream = (gint64)found->values[THREAD];
    if (work->kind == SIM_NODE_MARKER && work->lag_s > 0)
        work->kind = SIM_NODE_CPU; /* the host's work, in a trace that was exported again */
}

static gboolean read_work(const Et__Node *node, GPtrArray *notes, SimChakraWork *work,
                          gint *microbatch, GError **error)
{
    Numbers found = {0};
    if (!read_attributes(node, notes, &found, work, error))
        return FALSE;
    const double *values = found.values;
    work->time_s = found.has[DURATION] ? values[DURATION] : 1e-6 * (double)node->duration_us;
    work->host_s = values[HOST_TIME];
    work->lag_s = values[LAG];
    work->extra_launches = values[EXTRA_LAUNCHES];
    work->stream = (gint64)values[STREAM];
    work->joins_previous = values[JOINS_PREVIOUS] != 0;
    if (found.has[MICROBATCH] && values[MICROBATCH] < 1 << 23)
        *microbatch = (gint)values[MICROBATCH];
    if (work->time_s > MAX_TIME_S)
        return sim_refuse(error, "duration_micros: is over 100 days; give it in microseconds");
    if ((guint)node->type > ET__NODE_TYPE__COLLECTIVE)
        return sim_refuse(error, "type: %d is not known; Chakra's are 0 to 7", (int)node->type);

    /* The host's call that launches a collective has its type too, but no size. */
    if (node->type < ET__NODE_TYPE__SEND || (values[IS_CPU_OP] != 0 && !found.has[COMM_SIZE])) {
        read_local_work(node, &found, work);
        return TRUE;
    }
    work->size_bytes = (gint64)values[found.has[COMM_SIZE] ? COMM_SIZE : TENSOR_SIZE];
    return node->type == ET__NODE_TYPE__COLLECTIVE ? read_collective(&found, notes, work, error)
                                                   : read_message(node, &found, work, error);
}

static void record_contents(SimChakraContents *has, const SimChakraWork *work)
{
    has->work |= work->kind >= SIM_NODE_KERNEL;
    has->timed_kernels |= work->kind == SIM_NODE_KERNEL && work->time_s > 0;
    has->untimed_kernels |= work->kind == SIM_NODE_KERNEL && work->time_s == 0;
    has->modelled_offloads |= sim_chakra_is_modelled_offload(work);
    has->untimed_collectives |= work->kind == SIM_NODE_COLLECTIVE && work->time_s == 0;
    has->named_groups |=
        work->kind == SIM_NODE_COLLECTIVE && *work->group != '\0' && !g_str_equal(work->group, "0");
}

const SimChakraWork *sim_chakra_read_work(SimChakraJob *job, const Et__Node *node, gint *microbatch,
                                          GError **error)
{
    SimChakraWork work;
    memset(&work, 0, sizeof work);
    work.name = sim_chakra_intern(node->name);
    work.group = g_intern_static_string("");
    /* Metadata may use any name for an attribute. */
    if (node->type != ET__NODE_TYPE__METADATA &&
        !read_work(node, job->request->notes, &work, microbatch, error)) {
        g_prefix_error(error, "node %" PRIu64 " \"%s\": ", node->id, work.name);
        return NULL;
    }
    record_contents(&job->has, &work);
    return sim_chakra_share_work(job, &work);
}
