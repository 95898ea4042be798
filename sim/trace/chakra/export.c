/* Nodes are written in issue order, and every wait becomes a data dependency. What Chakra has no
 * field for, such as the host's launch time, goes into attributes that other tools pass over. */
#include "trace/chakra/export.h"

#include <math.h>

#include "core/error.h"
#include "core/integers.h"
#include "core/units.h"
#include "cost/kernel_time.h"
#include "cost/op_time.h"
#include "trace/chakra/records.h"
#include "trace/process_groups.h"

static const double max_nodes = 1e8; /* about 13 GB */

enum { MAX_ATTRIBUTES = 16, MAX_LISTED_RANKS = 256 };

typedef struct {
    Et__Attribute items[MAX_ATTRIBUTES], *list[MAX_ATTRIBUTES];
    gsize n_items;
} Attributes;

/* The nodes of one operation. */
typedef struct {
    guint64 first_id;
    guint n_nodes;
} Nodes;

typedef struct {
    const SimChakraExport *export;
    GPtrArray *memberships_by_rank;
    GPtrArray *groups; /* by communicator: its members as JSON, once a file has had them */
    guint64 n_nodes;   /* in all files */

    /* Of the current file. */
    guint rank;
    const SimProgram *program;
    const SimMembership *memberships; /* by slot */
    SimOutput *output;
    guint64 next_id;
    Nodes last[SIM_MAX_STREAMS], host_wait;
    Nodes *signallers; /* by event */
    GArray *deps;      /* guint64: of the current operation */
} Writer;

static Et__Attribute *add(Attributes *attributes, const char *name, Et__Attribute__ValueCase type)
{
    g_assert(attributes->n_items < MAX_ATTRIBUTES);
    Et__Attribute *attribute = &attributes->items[attributes->n_items];
    attributes->list[attributes->n_items++] = attribute;
    et__attribute__init(attribute);
    attribute->name = (char *)name;
    attribute->value_case = type;
    return attribute;
}

#define add_flag(to, name, value) (add(to, name, ET__ATTRIBUTE__VALUE_FLAG)->flag = (value))
#define add_i32(to, name, value) (add(to, name, ET__ATTRIBUTE__VALUE_I32)->i32 = (gint32)(value))
#define add_i64(to, name, value) (add(to, name, ET__ATTRIBUTE__VALUE_I64)->i64 = (gint64)(value))
#define add_u64(to, name, value) (add(to, name, ET__ATTRIBUTE__VALUE_U64)->u64 = (guint64)(value))
#define add_text(to, name, value) (add(to, name, ET__ATTRIBUTE__VALUE_TEXT)->text = (char *)(value))

static void add_seconds(Attributes *attributes, const char *name, double time_s)
{
    if (time_s != 0)
        add(attributes, name, ET__ATTRIBUTE__VALUE_F64)->f64 = time_s;
}

/* Chakra has no collective in which each member sends to the next, so that is two nodes. */
static gboolean is_shift(const SimOp *op)
{
    return op->kind == SIM_OP_COLLECTIVE && op->collective == SIM_SENDRECV;
}

static guint count_op_nodes(const SimOp *op)
{
    return is_shift(op) ? 2 : MAX(op->n_messages, 1);
}

/* With the one that lists the groups. */
static guint64 count_nodes(const SimProgram *program)
{
    guint64 n_nodes = 1;
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);)
        n_nodes += count_op_nodes(at.op);
    return n_nodes;
}

static void write_header(const Writer *writer)
{
    const SimChakraExport *export = writer->export;
    const SimProgram *program = writer->program;
    Et__Texts streams = ET__TEXTS__INIT;
    streams.n_items = program->streams->len;
    streams.items = (char **)program->streams->pdata;
    g_autofree char *platform = sim_json_print(export->platform_settings);

    Attributes attributes = {0};
    add_text(&attributes, "generator", PACKAGE_STRING);
    add_i64(&attributes, "rank", writer->rank);
    add_i64(&attributes, "world_size", export->schedule->n_ranks);
    add_i64(&attributes, "node_count", count_nodes(program));
    add_text(&attributes, "platform", platform);
    add(&attributes, "streams", ET__ATTRIBUTE__VALUE_TEXTS)->texts = &streams;
    add_seconds(&attributes, "launch_s", export->schedule->launch_s);
    add_seconds(&attributes, "message_launch_s",
                export->schedule->launch_s + export->schedule->message_extra_s);
    add_flag(&attributes, "is_stand_in", program->is_stand_in);
    add_flag(&attributes, "takes_turns", export->schedule->takes_turns);
    add_flag(&attributes, "includes_overlap",
             sim_platform_device(export->platform, writer->rank)->collective_share == 0);

    Et__Header header = ET__HEADER__INIT;
    header.version = (char *)"1.0.0";
    header.n_attributes = attributes.n_items;
    header.attributes = attributes.list;
    sim_chakra_write_record(writer->output, &header.base);
}

static void write_node(Writer *writer, Et__Node *node, const char *name, Attributes *attributes)
{
    g_autofree char *valid_name = g_utf8_make_valid(name, -1);
    node->id = writer->next_id++;
    node->name = valid_name;
    node->n_data_deps = writer->deps->len;
    node->data_deps = (guint64 *)writer->deps->data;
    node->n_attributes = attributes->n_items;
    node->attributes = attributes->list;
    sim_chakra_write_record(writer->output, &node->base);
}

/* Groups are numbered from 1, since 0 is PyTorch's name for all ranks. */
static SimText group_name(const SimMembership *membership)
{
    SimText name;
    g_snprintf(name.text, sizeof name.text, "%u", membership->communicator + 1);
    return name;
}

static cJSON *list_ranks(const SimMember *members, guint n_members)
{
    g_autoptr(GString) text = g_string_new("[");
    for (guint i = 0; i < n_members; i++)
        g_string_append_printf(text, i > 0 ? ",%u" : "%u", members[i].rank);
    return cJSON_CreateRaw(g_string_append_c(text, ']')->str);
}

/* To list a large group in each member's file would take the square of its size. So only its first
 * file does, and the others have a lattice. PyTorch, too, lists no ranks for a group of all. */
static cJSON *describe_members(Writer *writer, guint communicator)
{
    cJSON **later = (cJSON **)&writer->groups->pdata[communicator];
    if (*later != NULL)
        return cJSON_Duplicate(*later, TRUE);
    const SimSchedule *schedule = writer->export->schedule;
    guint n_members = 0;
    const SimMember *members = sim_schedule_members(schedule, communicator, &n_members);
    cJSON *lattice = n_members > MAX_LISTED_RANKS ? sim_lattice_describe(members, n_members) : NULL;
    cJSON *group = cJSON_CreateObject();
    cJSON_AddNumberToObject(group, "group_size", n_members);
    if (lattice != NULL)
        cJSON_AddItemToObject(group, "lattice", lattice);
    cJSON_AddItemToObject(group, "ranks", list_ranks(members, n_members));
    *later = cJSON_Duplicate(group, TRUE);
    if (lattice != NULL)
        sim_json_set(*later, "ranks", n_members == schedule->n_ranks ? cJSON_CreateArray() : NULL);
    return group;
}

static cJSON *describe_group(Writer *writer, guint index)
{
    const SimSlot *slot = sim_program_slot(writer->program, index);
    cJSON *group = describe_members(writer, writer->memberships[index].communicator);
    cJSON_AddStringToObject(group, "pg_name", group_name(&writer->memberships[index]).text);
    cJSON_AddStringToObject(group, "pg_desc", slot->axis);
    if (slot->links_stages)
        cJSON_AddTrueToObject(group, "links_stages");
    sim_json_set(group, "token_exchange", sim_exchange_describe(&slot->exchange));
    return group;
}

/* As PyTorch records them: JSON in a Python list of one string. */
static void write_groups(Writer *writer)
{
    g_autoptr(cJSON) groups = cJSON_CreateArray();
    for (guint slot = 0; slot < writer->program->slots->len; slot++)
        cJSON_AddItemToArray(groups, describe_group(writer, slot));
    g_autofree char *json = sim_json_print(groups);
    g_autofree char *values = g_strconcat("['", json, "']", NULL);

    Et__Operands inputs = ET__OPERANDS__INIT;
    inputs.values = values;
    Et__Node node = ET__NODE__INIT;
    node.type = ET__NODE_TYPE__METADATA;
    node.inputs = &inputs;
    Attributes attributes = {0};
    add_flag(&attributes, "is_cpu_op", TRUE);
    write_node(writer, &node, SIM_CHAKRA_GROUPS_NODE, &attributes);
}

static void depend_on(Writer *writer, Nodes nodes)
{
    for (guint i = 0; i < writer->deps->len; i++) {
        if (g_array_index(writer->deps, guint64, i) == nodes.first_id)
            return;
    }
    for (guint64 id = nodes.first_id; id < nodes.first_id + nodes.n_nodes; id++)
        g_array_append_val(writer->deps, id);
}

/* A wait of the host holds back the next operation of every stream. */
static void find_deps(Writer *writer, const SimOp *op)
{
    g_array_set_size(writer->deps, 0);
    for (guint stream = 0; stream < writer->program->streams->len; stream++) {
        if (stream == op->stream || (op->wait_streams & SIM_STREAM_BIT(stream)))
            depend_on(writer, writer->last[stream]);
    }
    depend_on(writer, writer->signallers[op->wait_event]);
    if (writer->last[op->stream].first_id < writer->host_wait.first_id)
        depend_on(writer, writer->host_wait);
}

static Et__NodeType describe_collective(const SimOp *op, guint n_members, Attributes *attributes)
{
    guint type = 0;
    while (!sim_chakra_collectives[type].is_exact ||
           sim_chakra_collectives[type].collective != op->collective)
        type++;
    add_i64(attributes, "comm_type", type);
    add_i64(attributes, "comm_size",
            sim_divide_up(op->messages->size_bytes,
                          sim_chakra_collectives[type].gathers ? n_members : 1));
    return ET__NODE_TYPE__COLLECTIVE;
}

/* @group keeps the text of an attribute. */
static Et__NodeType describe_message(const Writer *writer, const SimOp *op, guint part,
                                     SimText *group, Attributes *attributes)
{
    const SimMessage *message = &op->messages[is_shift(op) ? 0 : part];
    const SimMembership *membership = &writer->memberships[message->slot];
    guint n_members = 0;
    const SimMember *members =
        sim_schedule_members(writer->export->schedule, membership->communicator, &n_members);
    *group = group_name(membership);
    add_text(attributes, "pg_name", group->text);
    if (op->kind == SIM_OP_COLLECTIVE && !is_shift(op))
        return describe_collective(op, n_members, attributes);

    gboolean sends = is_shift(op) ? part == 0 : membership->index == 0;
    guint peer = members[(membership->index + (sends ? 1 : n_members - 1)) % n_members].rank;
    add_i64(attributes, "comm_size", message->size_bytes);
    add_i32(attributes, "comm_src", sends ? writer->rank : peer);
    add_i32(attributes, "comm_dst", sends ? peer : writer->rank);
    add_i32(attributes, "comm_tag", membership->communicator + 1);
    if (is_shift(op))
        add_flag(attributes, "is_shift", TRUE);
    if (part > 0)
        add_flag(attributes, "joins_previous", TRUE);
    return sends ? ET__NODE_TYPE__SEND : ET__NODE_TYPE__RECEIVE;
}

static Et__NodeType describe_work(const SimOp *op, Attributes *attributes)
{
    if (op->kind == SIM_OP_HOST_WAIT)
        add_flag(attributes, "blocks_host", TRUE);
    if (!sim_op_is_launched(op))
        return ET__NODE_TYPE__COMPUTE;
    /* A copy with a size is timed again when it is read back. */
    if (op->kind == SIM_OP_KERNEL || op->measured_s == 0)
        add_u64(attributes, "tensor_size", op->kernel.traffic_bytes);
    if (op->kind == SIM_OP_KERNEL) {
        double flops = op->kernel.traffic_bytes > 0 ? sim_kernel_flops(&op->kernel) : 0;
        add_i64(attributes, "num_ops", fmin(flops, 9e18));
        return ET__NODE_TYPE__COMPUTE;
    }
    add_i32(attributes, "host_resource", op->resource);
    if (op->resource == SIM_HOST_CPU)
        return ET__NODE_TYPE__COMPUTE;
    return op->resource == SIM_HOST_LINK_OUT || op->resource == SIM_HOST_NVME_WRITE
               ? ET__NODE_TYPE__STORE
               : ET__NODE_TYPE__LOAD;
}

static void write_part(Writer *writer, const SimCursor *at, guint part)
{
    const SimOp *op = at->op;
    Attributes attributes;
    attributes.n_items = 0;
    add_flag(&attributes, "is_cpu_op",
             op->kind == SIM_OP_HOST_WAIT ||
                 (op->kind == SIM_OP_OFFLOAD && op->resource == SIM_HOST_CPU));
    add_i64(&attributes, "stream", op->stream);
    add_text(&attributes, "phase", sim_phase_names[op->phase]);
    if (at->call->microbatch != SIM_NO_INDEX)
        add_i32(&attributes, "microbatch", at->call->microbatch);

    Et__Node node = ET__NODE__INIT;
    SimText group;
    node.type = op->n_messages > 0 ? describe_message(writer, op, part, &group, &attributes)
                                   : describe_work(op, &attributes);
    double time_s = sim_op_time_s(writer->export->schedule,
                                  sim_platform_device(writer->export->platform, writer->rank), op);
    node.duration_us = time_s > 0 ? (guint64)fmin(fmax(rint(time_s * 1e6), 1), 1e18) : 0;
    add_seconds(&attributes, "duration_s", time_s);
    add_seconds(&attributes, "host_s", op->host_s);
    add_seconds(&attributes, "lag_s", op->lag_s);
    add_seconds(&attributes, "extra_launches", op->extra_launches);
    write_node(writer, &node, op->name, &attributes);
}

static void write_op(Writer *writer, const SimCursor *at)
{
    const SimOp *op = at->op;
    Nodes nodes = {writer->next_id, count_op_nodes(op)};
    find_deps(writer, op);
    for (guint part = 0; part < nodes.n_nodes; part++)
        write_part(writer, at, part);
    writer->last[op->stream] = nodes;
    if (op->signal_event != SIM_NO_EVENT)
        writer->signallers[op->signal_event] = nodes;
    if (op->kind == SIM_OP_HOST_WAIT)
        writer->host_wait = nodes;
}

static void write_rank(SimOutput *output, guint index, gpointer data)
{
    Writer *all = data;
    Writer writer = *all;
    writer.rank = all->export->first_rank + index;
    writer.program = sim_schedule_program(all->export->schedule, writer.rank);
    writer.memberships = all->memberships_by_rank->pdata[writer.rank];
    writer.output = output;
    writer.signallers = g_new0(Nodes, writer.program->n_events + 1);
    write_header(&writer);
    g_array_set_size(writer.deps, 0);
    write_groups(&writer);
    for (SimCursor at = {.program = writer.program}; sim_cursor_next(&at);)
        write_op(&writer, &at);
    all->n_nodes += writer.next_id;
    g_free(writer.signallers);
}

guint64 sim_write_chakra(const SimChakraExport *export, GError **error)
{
    const SimSchedule *schedule = export->schedule;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    double n_ops = 0;
    for (guint rank = export->first_rank; rank < export->first_rank + export->n_ranks; rank++) {
        n_ops += (double)sim_schedule_program(schedule, rank)->length;
        g_ptr_array_add(paths, g_strdup_printf("%s.%u.et", export->prefix, rank));
    }
    if (n_ops > max_nodes)
        return sim_refuse(error,
                          "%s: the traces would have %s nodes, over the limit of 100 million; "
                          "write one rank with --rank, or lower global_batch",
                          export->prefix, sim_format_count(n_ops).text);

    g_autoptr(GPtrArray) memberships = sim_list_memberships(schedule);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
    g_ptr_array_set_size(groups, (gint)schedule->communicators->len);
    g_autoptr(GArray) deps = g_array_new(FALSE, FALSE, sizeof(guint64));
    Writer writer = {export, memberships, groups, .deps = deps};
    return sim_output_write_all(paths, write_rank, &writer, error) ? writer.n_nodes : 0;
}
