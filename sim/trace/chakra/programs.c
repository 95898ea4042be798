/* A program for each file, and stand-ins for the ranks that have none: a stand-in only joins the
 * exchanges of the others, and is never late. */
#include "trace/chakra/job.h"

/* The schedule's members are listed first, and get their slots as the programs are made. */
static void add_communicator(SimSchedule *schedule, const SimChakraGroup *group)
{
    g_autofree SimMember *members = g_new(SimMember, group->ranks->len);
    for (guint i = 0; i < group->ranks->len; i++)
        members[i] = (SimMember){g_array_index(group->ranks, guint, i), SIM_CHAKRA_NONE};
    sim_schedule_add_communicator(schedule, members, group->ranks->len);
}

static SimMember *find_member(const SimSchedule *schedule, const SimChakraGroup *group, guint rank)
{
    guint first =
        g_array_index(schedule->communicators, SimCommunicator, group->communicator).first_member;
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(group->members, GUINT_TO_POINTER(rank)));
    return &g_array_index(schedule->members, SimMember, first + index);
}

static guint add_slot(SimProgram *program, const SimChakraGroup *group, guint rank, guint stream)
{
    SimSlotRole direction =
        g_array_index(group->ranks, guint, 0) == rank ? SIM_SLOT_SEND : SIM_SLOT_RECEIVE;
    return sim_program_add_slot(
        program,
        (SimSlot){group->axis, group->is_pair ? direction : SIM_SLOT_GROUP, group->ranks->len,
                  stream, .links_stages = group->links_stages, .exchange = group->token_exchange});
}

static SimOp describe_exchange(const SimChakraJob *job, const SimChakraExchange *exchange)
{
    const SimChakraWork *work = sim_chakra_node(job, exchange->first_node)->work;
    return (SimOp){exchange->group->is_pair ? SIM_OP_TRANSFER : SIM_OP_COLLECTIVE,
                   .name = work->name, .collective = work->collective,
                   .measured_s = exchange->is_as_recorded ? exchange->expected_s : 0};
}

/* The host's work becomes a marker with a lag, so that it is not counted as a kernel. */
static SimOp describe_node(const SimChakraJob *job, const SimChakraNode *node)
{
    static const SimOpKind kinds[] = {
        [SIM_NODE_MARKER] = SIM_OP_MARKER,   [SIM_NODE_HOST_WAIT] = SIM_OP_HOST_WAIT,
        [SIM_NODE_KERNEL] = SIM_OP_KERNEL,   [SIM_NODE_CPU] = SIM_OP_MARKER,
        [SIM_NODE_OFFLOAD] = SIM_OP_OFFLOAD,
    };
    const SimChakraWork *work = node->work;
    SimOp op = {0};
    if (node->exchange != SIM_CHAKRA_NONE) {
        op = describe_exchange(job, sim_chakra_exchange(job, node->exchange));
        if (op.measured_s > 0 && job->is_in_issue_order)
            op.measured_s = work->time_s;
    } else {
        op.kind = kinds[work->kind];
        op.resource = work->resource;
        op.measured_s =
            sim_op_is_launched(&op) && !sim_chakra_is_modelled_offload(work) ? work->time_s : 0;
        op.kernel = (SimKernel){SIM_FUNCTION_COPY, .traffic_bytes = work->size_bytes};
    }
    op.name = work->name;
    op.phase = work->phase;
    op.host_s = work->host_s;
    op.extra_launches = work->extra_launches;
    op.lag_s = work->lag_s + (work->kind == SIM_NODE_CPU ? work->time_s : 0);
    return op;
}

static void issue_op(const SimChakraJob *job, SimSchedule *schedule, SimProgram *program,
                     const SimChakraOp *planned, GArray *messages)
{
    const SimChakraNode *nodes = sim_chakra_node(job, planned->first_node);
    SimOp op =
        planned->n_nodes > 0 ? describe_node(job, nodes) : (SimOp){SIM_OP_MARKER, .name = "wait"};
    g_array_set_size(messages, 0);
    for (guint i = 0; i < planned->n_nodes && nodes[i].exchange != SIM_CHAKRA_NONE; i++) {
        const SimChakraExchange *exchange = sim_chakra_exchange(job, nodes[i].exchange);
        SimMember *member =
            find_member(schedule, exchange->group, sim_chakra_file(job, nodes[i].file)->rank);
        if (member->slot == SIM_CHAKRA_NONE)
            member->slot = add_slot(program, exchange->group, member->rank, planned->stream);
        g_array_append_vals(messages, &(SimMessage){member->slot, exchange->size_bytes}, 1);
    }
    op.stream = planned->stream;
    op.wait_streams = planned->wait_streams;
    op.wait_event = planned->wait_event;
    op.signal_event = planned->signal_event;
    op.messages = (const SimMessage *)messages->data;
    op.n_messages = messages->len;
    program->n_events = MAX(program->n_events, op.signal_event);
    sim_program_issue(program, &op, planned->n_nodes > 0 ? nodes->microbatch : SIM_NO_INDEX,
                      SIM_NO_INDEX);
}

static SimProgram *build_program(const SimChakraJob *job, SimSchedule *schedule,
                                 const SimChakraFile *file, const GArray *order)
{
    g_autofree char *name = g_strdup_printf("rank %u", file->rank);
    SimProgram *program = sim_program_new(name);
    program->is_stand_in = file->is_stand_in;
    g_ptr_array_set_size(program->streams, 0);
    g_ptr_array_extend(program->streams, file->streams, NULL, NULL);
    g_autoptr(GArray) ops = sim_chakra_find_ops(job, file, order);
    g_autoptr(GArray) messages = g_array_new(FALSE, FALSE, sizeof(SimMessage));
    for (guint i = 0; i < ops->len; i++)
        issue_op(job, schedule, program, &g_array_index(ops, SimChakraOp, i), messages);
    return program;
}

static void add_files(const SimChakraJob *job, SimSchedule *schedule, const GArray *order,
                      gboolean shares)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < job->files->len; i++)
        g_ptr_array_add(parts, g_array_new(FALSE, FALSE, sizeof(guint)));
    for (guint i = 0; i < order->len; i++) {
        guint node = g_array_index(order, guint, i);
        g_array_append_val(parts->pdata[sim_chakra_node(job, node)->file], node);
    }
    g_autoptr(GHashTable) indices = g_hash_table_new(sim_program_hash, sim_program_equal);
    for (guint rank = 0; rank < job->n_ranks; rank++) {
        guint file = job->file_of_rank[rank];
        if (file == SIM_CHAKRA_NONE)
            continue;
        SimProgram *program =
            build_program(job, schedule, sim_chakra_file(job, file), parts->pdata[file]);
        gpointer index = NULL;
        if (g_hash_table_lookup_extended(indices, program, NULL, &index)) {
            sim_program_free(program);
        } else {
            index = GUINT_TO_POINTER(schedule->programs->len);
            g_ptr_array_add(schedule->programs, program);
            if (shares)
                g_hash_table_insert(indices, program, index);
        }
        schedule->program_of_rank[rank] = GPOINTER_TO_UINT(index);
    }
}

/* The groups of a rank, by slot. There may be a million, so it is leaner than a GPtrArray. */
typedef struct {
    const SimChakraGroup **items;
    guint len;
} GroupList;

/* Gives each rank with no file a slot in each of its groups, and lists those by rank. */
static void number_stand_in_slots(const SimChakraJob *job, SimSchedule *schedule,
                                  GroupList *groups_of_rank)
{
    for (guint i = 0; i < job->communicators->len; i++) {
        const SimChakraGroup *group = job->communicators->pdata[i];
        for (guint member = 0; member < group->ranks->len; member++) {
            guint rank = g_array_index(group->ranks, guint, member);
            if (job->file_of_rank[rank] != SIM_CHAKRA_NONE)
                continue;
            GroupList *groups = &groups_of_rank[rank];
            find_member(schedule, group, rank)->slot = groups->len;
            groups->items = g_renew(const SimChakraGroup *, groups->items, groups->len + 1);
            groups->items[groups->len++] = group;
        }
    }
}

/* Each slot has a stream of its own, while there are enough. @stand_ins has, by communicator, a
 * SimMember for each stand-in that is in it. */
static SimProgram *new_stand_in(guint rank, const GroupList *groups, const GPtrArray *stand_ins)
{
    SimProgram *program = sim_program_new("a stand-in");
    program->is_stand_in = TRUE;
    for (guint slot = 0; slot < groups->len; slot++) {
        const SimChakraGroup *group = groups->items[slot];
        g_autofree char *name = g_strdup_printf("stream %u", slot % (SIM_MAX_STREAMS - 1) + 1);
        add_slot(program, group, rank, sim_program_add_stream(program, name));
        g_array_append_vals(stand_ins->pdata[group->communicator], &(SimMember){rank, slot}, 1);
    }
    return program;
}

/* Ranks that are in the same groups share one. */
static void add_stand_ins(const SimChakraJob *job, SimSchedule *schedule,
                          const GPtrArray *stand_ins)
{
    g_autofree GroupList *groups_of_rank = g_new0(GroupList, job->n_ranks);
    number_stand_in_slots(job, schedule, groups_of_rank);
    g_autoptr(GHashTable) indices =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint rank = 0; rank < job->n_ranks; rank++) {
        if (job->file_of_rank[rank] != SIM_CHAKRA_NONE)
            continue;
        const GroupList *groups = &groups_of_rank[rank];
        GBytes *key = g_bytes_new_take(groups->items, groups->len * sizeof(SimChakraGroup *));
        gpointer index = NULL;
        if (!g_hash_table_lookup_extended(indices, key, NULL, &index)) {
            index = GUINT_TO_POINTER(schedule->programs->len);
            g_ptr_array_add(schedule->programs, new_stand_in(rank, groups, stand_ins));
        }
        g_hash_table_insert(indices, key, index);
        schedule->program_of_rank[rank] = GPOINTER_TO_UINT(index);
    }
}

static void build_stand_ins(const SimChakraJob *job, SimSchedule *schedule, const GArray *order)
{
    g_autoptr(GPtrArray) stand_ins = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < job->communicators->len; i++)
        g_ptr_array_add(stand_ins, g_array_new(FALSE, FALSE, sizeof(SimMember)));
    add_stand_ins(job, schedule, stand_ins);

    for (guint i = 0; i < order->len; i++) {
        guint node = g_array_index(order, guint, i);
        guint index = sim_chakra_node(job, node)->exchange;
        if (index == SIM_CHAKRA_NONE || sim_chakra_exchange(job, index)->first_node != node)
            continue;
        const SimChakraExchange *exchange = sim_chakra_exchange(job, index);
        const GArray *members = stand_ins->pdata[exchange->group->communicator];
        for (guint m = 0; m < members->len; m++) {
            SimMember member = g_array_index(members, SimMember, m);
            SimProgram *program = schedule->programs->pdata[schedule->program_of_rank[member.rank]];
            SimOp op = describe_exchange(job, exchange);
            op.stream = sim_program_slot(program, member.slot)->stream;
            op.messages = &(SimMessage){member.slot, exchange->size_bytes};
            op.n_messages = 1;
            sim_program_issue(program, &op, SIM_NO_INDEX, SIM_NO_INDEX);
        }
    }
}

SimSchedule *sim_chakra_build(const SimChakraJob *job, const GArray *order, gboolean shares)
{
    SimSchedule *schedule = sim_schedule_new(job->n_ranks);
    schedule->precision = SIM_BF16;
    schedule->launch_s = job->launch_s;
    schedule->message_extra_s = job->message_launch_s - job->launch_s;
    schedule->takes_turns = job->takes_turns;
    for (guint i = 0; i < job->communicators->len; i++)
        add_communicator(schedule, job->communicators->pdata[i]);
    add_files(job, schedule, order, shares);
    if (job->files->len < job->n_ranks)
        build_stand_ins(job, schedule, order);
    return schedule;
}
