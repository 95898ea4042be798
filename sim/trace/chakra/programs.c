/* A program for each file, and stand-ins for the ranks that have none: a stand-in only joins the
 * exchanges of the others, and is never late. */
#include <string.h>

#include "trace/chakra/job.h"

/* A program, with its slot in each group. */
typedef struct {
    SimProgram *program;
    GHashTable *slots; /* by group */
    guint index;       /* in the schedule */
} RankProgram;

typedef struct {
    const SimChakraJob *job;
    SimSchedule *schedule;
    GPtrArray *programs;
    RankProgram **of_rank;
    GHashTable *distinct; /* RankProgram by its contents; NULL unless ranks may share them */
} Builder;

static void free_program(gpointer data)
{
    RankProgram *own = data;
    g_hash_table_unref(own->slots);
    g_free(own);
}

static RankProgram *new_program(Builder *builder, const char *name)
{
    RankProgram *own = g_new(RankProgram, 1);
    *own = (RankProgram){sim_program_new(name), g_hash_table_new(NULL, NULL),
                         builder->schedule->programs->len};
    g_ptr_array_add(builder->programs, own);
    g_ptr_array_add(builder->schedule->programs, own->program);
    return own;
}

static guint find_slot(RankProgram *own, const SimChakraGroup *group, guint rank, guint stream)
{
    gpointer slot = NULL;
    if (g_hash_table_lookup_extended(own->slots, group, NULL, &slot))
        return GPOINTER_TO_UINT(slot);
    SimSlotRole direction =
        g_array_index(group->ranks, guint, 0) == rank ? SIM_SLOT_SEND : SIM_SLOT_RECEIVE;
    guint added = sim_program_add_slot(
        own->program, (SimSlot){group->axis, group->is_pair ? direction : SIM_SLOT_GROUP,
                                group->ranks->len, stream, .links_stages = group->links_stages});
    g_hash_table_insert(own->slots, (gpointer)group, GUINT_TO_POINTER(added));
    return added;
}

static SimOp describe_exchange(const SimChakraJob *job, const SimChakraExchange *exchange)
{
    const SimChakraWork *work = sim_chakra_node(job, exchange->first_node)->work;
    return (SimOp){exchange->group->is_pair ? SIM_OP_TRANSFER : SIM_OP_COLLECTIVE,
                   .name = work->name, .collective = work->collective,
                   .measured_s = exchange->is_as_recorded ? exchange->expected_s : 0};
}

/* The host's work is a marker that lags, so that it counts as no kernel. */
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
    op.lag_s = work->lag_s + (work->kind == SIM_NODE_CPU ? work->time_s : 0);
    return op;
}

static void issue_op(const SimChakraJob *job, RankProgram *own, const SimChakraOp *planned,
                     GArray *messages)
{
    const SimChakraNode *nodes = sim_chakra_node(job, planned->first_node);
    SimOp op =
        planned->n_nodes > 0 ? describe_node(job, nodes) : (SimOp){SIM_OP_MARKER, .name = "wait"};
    g_array_set_size(messages, 0);
    for (guint i = 0; i < planned->n_nodes && nodes[i].exchange != SIM_CHAKRA_NONE; i++) {
        const SimChakraExchange *exchange = sim_chakra_exchange(job, nodes[i].exchange);
        guint rank = sim_chakra_file(job, nodes[i].file)->rank;
        SimMessage message = {find_slot(own, exchange->group, rank, planned->stream),
                              exchange->size_bytes};
        g_array_append_val(messages, message);
    }
    op.stream = planned->stream;
    op.wait_streams = planned->wait_streams;
    op.wait_event = planned->wait_event;
    op.signal_event = planned->signal_event;
    op.messages = (const SimMessage *)messages->data;
    op.n_messages = messages->len;
    own->program->n_events = MAX(own->program->n_events, op.signal_event);
    sim_program_issue(own->program, &op, planned->n_nodes > 0 ? nodes->microbatch : SIM_NO_INDEX,
                      SIM_NO_INDEX);
}

static void add_file(Builder *builder, const SimChakraFile *file, const GArray *order)
{
    g_autofree char *name = g_strdup_printf("rank %u", file->rank);
    RankProgram *own = builder->of_rank[file->rank] = new_program(builder, name);
    own->program->is_stand_in = file->is_stand_in;
    g_ptr_array_set_size(own->program->streams, 0);
    g_ptr_array_extend(own->program->streams, file->streams, NULL, NULL);
    g_autoptr(GArray) ops = sim_chakra_find_ops(builder->job, file, order);
    g_autoptr(GArray) messages = g_array_new(FALSE, FALSE, sizeof(SimMessage));
    for (guint i = 0; i < ops->len; i++)
        issue_op(builder->job, own, &g_array_index(ops, SimChakraOp, i), messages);
    if (builder->distinct == NULL)
        return;

    const RankProgram *equal = g_hash_table_lookup(builder->distinct, own->program);
    if (equal == NULL) {
        g_hash_table_insert(builder->distinct, own->program, own);
        return;
    }
    g_ptr_array_remove_index(builder->schedule->programs, own->index);
    own->program = equal->program;
    own->index = equal->index;
}

static void add_files(Builder *builder, const GArray *order)
{
    const SimChakraJob *job = builder->job;
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < job->files->len; i++)
        g_ptr_array_add(parts, g_array_new(FALSE, FALSE, sizeof(guint)));
    for (guint i = 0; i < order->len; i++) {
        guint node = g_array_index(order, guint, i);
        g_array_append_val(parts->pdata[sim_chakra_node(job, node)->file], node);
    }
    for (guint rank = 0; rank < job->n_ranks; rank++) {
        guint file = job->file_of_rank[rank];
        if (file != SIM_CHAKRA_NONE)
            add_file(builder, sim_chakra_file(job, file), parts->pdata[file]);
    }
}

/* For each rank with no file, a text that lists its communicators. */
static GPtrArray *list_memberships(const SimChakraJob *job)
{
    GPtrArray *lists = g_ptr_array_new_with_free_func(g_free);
    for (guint rank = 0; rank < job->n_ranks; rank++)
        g_ptr_array_add(lists, g_strdup(""));
    for (guint i = 0; i < job->communicators->len; i++) {
        const GArray *ranks = ((const SimChakraGroup *)job->communicators->pdata[i])->ranks;
        for (guint member = 0; member < ranks->len; member++) {
            guint rank = g_array_index(ranks, guint, member);
            g_autofree char *earlier = lists->pdata[rank];
            lists->pdata[rank] = job->file_of_rank[rank] == SIM_CHAKRA_NONE
                                     ? g_strdup_printf("%s %u", earlier, i)
                                     : NULL;
        }
    }
    return lists;
}

/* Each slot has a stream of its own, while there are enough. */
static void add_stand_in_slot(RankProgram *own, const SimChakraGroup *group, guint rank,
                              GPtrArray *members)
{
    if (g_hash_table_contains(own->slots, group))
        return;
    guint n_slots = own->program->slots->len;
    g_autofree char *name = g_strdup_printf("stream %u", n_slots % (SIM_MAX_STREAMS - 1) + 1);
    find_slot(own, group, rank, sim_program_add_stream(own->program, name));
    g_ptr_array_add(members, own);
}

/* Ranks that are in the same groups share one. Returns the stand-ins of each communicator. */
static GPtrArray *add_stand_ins(Builder *builder)
{
    const SimChakraJob *job = builder->job;
    g_autoptr(GPtrArray) memberships = list_memberships(job);
    g_autoptr(GHashTable) programs = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint rank = 0; rank < job->n_ranks; rank++) {
        if (job->file_of_rank[rank] != SIM_CHAKRA_NONE)
            continue;
        RankProgram *own = g_hash_table_lookup(programs, memberships->pdata[rank]);
        builder->of_rank[rank] = own = own != NULL ? own : new_program(builder, "a stand-in");
        own->program->is_stand_in = TRUE;
        g_hash_table_insert(programs, memberships->pdata[rank], own);
    }
    GPtrArray *stand_ins = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < job->communicators->len; i++) {
        const SimChakraGroup *group = job->communicators->pdata[i];
        g_ptr_array_add(stand_ins, g_ptr_array_new());
        for (guint member = 0; member < group->ranks->len; member++) {
            guint rank = g_array_index(group->ranks, guint, member);
            if (job->file_of_rank[rank] == SIM_CHAKRA_NONE)
                add_stand_in_slot(builder->of_rank[rank], group, rank, stand_ins->pdata[i]);
        }
    }
    return stand_ins;
}

static void issue_for_stand_ins(Builder *builder, const GArray *order)
{
    const SimChakraJob *job = builder->job;
    g_autoptr(GPtrArray) stand_ins = add_stand_ins(builder);
    for (guint i = 0; i < order->len; i++) {
        guint node = g_array_index(order, guint, i);
        guint index = sim_chakra_node(job, node)->exchange;
        if (index == SIM_CHAKRA_NONE || sim_chakra_exchange(job, index)->first_node != node)
            continue;
        const SimChakraExchange *exchange = sim_chakra_exchange(job, index);
        const GPtrArray *programs = stand_ins->pdata[exchange->group->communicator];
        for (guint d = 0; d < programs->len; d++) {
            RankProgram *own = programs->pdata[d];
            SimMessage message = {
                GPOINTER_TO_UINT(g_hash_table_lookup(own->slots, exchange->group)),
                exchange->size_bytes};
            SimOp op = describe_exchange(job, exchange);
            op.stream = sim_program_slot(own->program, message.slot)->stream;
            op.messages = &message;
            op.n_messages = 1;
            sim_program_issue(own->program, &op, SIM_NO_INDEX, SIM_NO_INDEX);
        }
    }
}

static void connect(const Builder *builder, const SimChakraGroup *group)
{
    g_autofree SimMember *members = g_new(SimMember, group->ranks->len);
    for (guint i = 0; i < group->ranks->len; i++) {
        guint rank = g_array_index(group->ranks, guint, i);
        members[i] = (SimMember){
            rank, GPOINTER_TO_UINT(g_hash_table_lookup(builder->of_rank[rank]->slots, group))};
    }
    sim_schedule_add_communicator(builder->schedule, members, group->ranks->len);
}

SimSchedule *sim_chakra_build(const SimChakraJob *job, const GArray *order, gboolean shares)
{
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func(free_program);
    g_autofree RankProgram **of_rank = g_new0(RankProgram *, job->n_ranks);
    g_autoptr(GHashTable) distinct =
        shares ? g_hash_table_new(sim_program_hash, sim_program_equal) : NULL;
    Builder builder = {job, sim_schedule_new(job->n_ranks), programs, of_rank, distinct};
    add_files(&builder, order);
    if (job->files->len < job->n_ranks)
        issue_for_stand_ins(&builder, order);
    for (guint i = 0; i < job->communicators->len; i++)
        connect(&builder, job->communicators->pdata[i]);
    for (guint rank = 0; rank < job->n_ranks; rank++)
        builder.schedule->program_of_rank[rank] = of_rank[rank]->index;
    builder.schedule->precision = SIM_BF16;
    builder.schedule->launch_s = job->launch_s;
    builder.schedule->message_extra_s = job->message_launch_s - job->launch_s;
    builder.schedule->takes_turns = job->takes_turns;
    return builder.schedule;
}
