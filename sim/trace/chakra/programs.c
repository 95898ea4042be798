/* A program for each file, and stand-ins for the ranks that have none: a stand-in only joins the
 * meetings of the others, and is never late. */
#include <string.h>

#include "trace/chakra/job.h"

/* A program, with its slot in each group. */
typedef struct {
    SimProgram *program;
    GHashTable *slots; /* by group */
    guint index;       /* in the schedule */
} Draft;

typedef struct {
    const SimChakraJob *job;
    SimSchedule *schedule;
    GPtrArray *drafts;
    Draft **of_rank;
    GHashTable *distinct; /* drafts by program; NULL unless ranks may share them */
} Builder;

static void free_draft(gpointer data)
{
    Draft *draft = data;
    g_hash_table_unref(draft->slots);
    g_free(draft);
}

static Draft *new_draft(Builder *builder, const char *name)
{
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){sim_program_new(name), g_hash_table_new(NULL, NULL),
                     builder->schedule->programs->len};
    g_ptr_array_add(builder->drafts, draft);
    g_ptr_array_add(builder->schedule->programs, draft->program);
    return draft;
}

static guint find_slot(Draft *draft, const SimChakraGroup *group, guint rank, guint stream)
{
    gpointer slot = NULL;
    if (g_hash_table_lookup_extended(draft->slots, group, NULL, &slot))
        return GPOINTER_TO_UINT(slot);
    SimSlotRole direction =
        g_array_index(group->ranks, guint, 0) == rank ? SIM_SLOT_SEND : SIM_SLOT_RECEIVE;
    guint added = sim_program_add_slot(
        draft->program, (SimSlot){group->axis, group->is_pair ? direction : SIM_SLOT_GROUP,
                                  group->ranks->len, stream, group->links_stages});
    g_hash_table_insert(draft->slots, (gpointer)group, GUINT_TO_POINTER(added));
    return added;
}

static SimOp describe_meeting(const SimChakraJob *job, const SimChakraMeeting *meeting)
{
    const SimChakraWork *work = sim_chakra_node(job, meeting->first_node)->work;
    return (SimOp){meeting->group->is_pair ? SIM_OP_TRANSFER : SIM_OP_COLLECTIVE,
                   .name = work->name, .collective = work->collective,
                   .measured_s = meeting->is_kept ? meeting->expected_s : 0};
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
    if (node->meeting != SIM_CHAKRA_NONE) {
        op = describe_meeting(job, sim_chakra_meeting(job, node->meeting));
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

static void issue_step(const SimChakraJob *job, Draft *draft, const SimChakraStep *step,
                       GArray *messages)
{
    const SimChakraNode *nodes = sim_chakra_node(job, step->first_node);
    SimOp op =
        step->n_nodes > 0 ? describe_node(job, nodes) : (SimOp){SIM_OP_MARKER, .name = "wait"};
    g_array_set_size(messages, 0);
    for (guint i = 0; i < step->n_nodes && nodes[i].meeting != SIM_CHAKRA_NONE; i++) {
        const SimChakraMeeting *meeting = sim_chakra_meeting(job, nodes[i].meeting);
        guint rank = sim_chakra_file(job, nodes[i].file)->rank;
        SimMessage message = {find_slot(draft, meeting->group, rank, step->stream),
                              meeting->size_bytes};
        g_array_append_val(messages, message);
    }
    op.stream = step->stream;
    op.wait_streams = step->wait_streams;
    op.wait_event = step->wait_event;
    op.signal_event = step->signal_event;
    op.messages = (const SimMessage *)messages->data;
    op.n_messages = messages->len;
    draft->program->n_events = MAX(draft->program->n_events, op.signal_event);
    sim_program_issue(draft->program, &op, step->n_nodes > 0 ? nodes->microbatch : SIM_NO_INDEX,
                      SIM_NO_INDEX);
}

static void add_file(Builder *builder, const SimChakraFile *file, const GArray *order)
{
    g_autofree char *name = g_strdup_printf("rank %u", file->rank);
    Draft *draft = builder->of_rank[file->rank] = new_draft(builder, name);
    draft->program->is_stand_in = file->is_stand_in;
    g_ptr_array_set_size(draft->program->streams, 0);
    g_ptr_array_extend(draft->program->streams, file->streams, NULL, NULL);
    g_autoptr(GArray) steps = sim_chakra_find_steps(builder->job, file, order);
    g_autoptr(GArray) messages = g_array_new(FALSE, FALSE, sizeof(SimMessage));
    for (guint i = 0; i < steps->len; i++)
        issue_step(builder->job, draft, &g_array_index(steps, SimChakraStep, i), messages);
    if (builder->distinct == NULL)
        return;

    const Draft *twin = g_hash_table_lookup(builder->distinct, draft->program);
    if (twin == NULL) {
        g_hash_table_insert(builder->distinct, draft->program, draft);
        return;
    }
    g_ptr_array_remove_index(builder->schedule->programs, draft->index);
    draft->program = twin->program;
    draft->index = twin->index;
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
static void seat_stand_in(Draft *draft, const SimChakraGroup *group, guint rank, GPtrArray *members)
{
    if (g_hash_table_contains(draft->slots, group))
        return;
    guint n_slots = draft->program->slots->len;
    g_autofree char *name = g_strdup_printf("stream %u", n_slots % (SIM_MAX_STREAMS - 1) + 1);
    find_slot(draft, group, rank, sim_program_add_stream(draft->program, name));
    g_ptr_array_add(members, draft);
}

/* Ranks that are in the same groups share one. Returns the stand-ins of each communicator. */
static GPtrArray *add_stand_ins(Builder *builder)
{
    const SimChakraJob *job = builder->job;
    g_autoptr(GPtrArray) memberships = list_memberships(job);
    g_autoptr(GHashTable) drafts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint rank = 0; rank < job->n_ranks; rank++) {
        if (job->file_of_rank[rank] != SIM_CHAKRA_NONE)
            continue;
        Draft *draft = g_hash_table_lookup(drafts, memberships->pdata[rank]);
        builder->of_rank[rank] = draft = draft != NULL ? draft : new_draft(builder, "a stand-in");
        draft->program->is_stand_in = TRUE;
        g_hash_table_insert(drafts, memberships->pdata[rank], draft);
    }
    GPtrArray *stand_ins = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < job->communicators->len; i++) {
        const SimChakraGroup *group = job->communicators->pdata[i];
        g_ptr_array_add(stand_ins, g_ptr_array_new());
        for (guint member = 0; member < group->ranks->len; member++) {
            guint rank = g_array_index(group->ranks, guint, member);
            if (job->file_of_rank[rank] == SIM_CHAKRA_NONE)
                seat_stand_in(builder->of_rank[rank], group, rank, stand_ins->pdata[i]);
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
        guint index = sim_chakra_node(job, node)->meeting;
        if (index == SIM_CHAKRA_NONE || sim_chakra_meeting(job, index)->first_node != node)
            continue;
        const SimChakraMeeting *meeting = sim_chakra_meeting(job, index);
        const GPtrArray *drafts = stand_ins->pdata[meeting->group->communicator];
        for (guint d = 0; d < drafts->len; d++) {
            Draft *draft = drafts->pdata[d];
            SimMessage message = {
                GPOINTER_TO_UINT(g_hash_table_lookup(draft->slots, meeting->group)),
                meeting->size_bytes};
            SimOp op = describe_meeting(job, meeting);
            op.stream = sim_program_slot(draft->program, message.slot)->stream;
            op.messages = &message;
            op.n_messages = 1;
            sim_program_issue(draft->program, &op, SIM_NO_INDEX, SIM_NO_INDEX);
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
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func(free_draft);
    g_autofree Draft **of_rank = g_new0(Draft *, job->n_ranks);
    g_autoptr(GHashTable) distinct =
        shares ? g_hash_table_new(sim_program_hash, sim_program_equal) : NULL;
    Builder builder = {job, sim_schedule_new(job->n_ranks), drafts, of_rank, distinct};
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
