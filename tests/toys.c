#include "toys.h"

#include "plan/memory.h"

void write_platform(const char *path, const char *body)
{
    write_file(path,
               "<?xml version='1.0'?>\n"
               "<!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>\n"
               "<platform version='4.1'>\n%s\n</platform>\n",
               body);
}

void write_star(double latency_s)
{
    g_autofree char *body =
        g_strdup_printf("<cluster id='star' prefix='g' suffix='' radical='0-7' speed='100Tf' "
                        "bw='50GBps' lat='%gs' sharing_policy='SPLITDUPLEX'/>",
                        latency_s);
    write_platform("star.xml", body);
}

void write_rails(double switch_bytes_per_s)
{
    write_json("rails.json",
               "{'device': {'flops': 1e14}, 'switch': {'devices': 8, 'bandwidth': %g},"
               " 'node': {'devices': 8, 'bandwidth': 400e9}, 'spine': {'nodes_per_leaf': 2}}",
               switch_bytes_per_s);
}

void write_torus(guint n_axes)
{
    write_json("torus.json",
               "{'device': {'flops': 1e14}, 'node': {'devices': 4, 'bandwidth': 4e9},"
               " 'torus': {'axes': %u, 'bandwidth': 50e9, 'pod_chips': 256, %s}}",
               n_axes, n_axes == 2 ? "'wrap_length': 16" : "'wrap_multiple': 4");
}

SimSchedule *toy_schedule_new(guint n_ranks, guint n_groups)
{
    SimSchedule *schedule = sim_schedule_new(n_ranks);
    for (guint rank = 0; rank < n_ranks; rank++) {
        g_autofree char *name = g_strdup_printf("rank %u", rank);
        g_ptr_array_add(schedule->programs, sim_program_new(name));
        schedule->program_of_rank[rank] = rank;
    }
    g_autofree SimMember *members = g_new(SimMember, n_ranks);
    for (guint group = 0; group < n_groups; group++) {
        g_autofree char *axis = g_strdup_printf("group %u", group);
        for (guint rank = 0; rank < n_ranks; rank++) {
            SimProgram *program = schedule->programs->pdata[rank];
            SimSlot slot = {axis, .group_size = n_ranks,
                            .stream = sim_program_add_stream(program, axis)};
            members[rank] = (SimMember){rank, sim_program_add_slot(program, slot)};
        }
        sim_schedule_add_communicator(schedule, members, n_ranks);
    }
    return schedule;
}

void toy_issue(SimSchedule *schedule, guint rank, SimOp op)
{
    sim_program_issue(schedule->programs->pdata[rank], &op, SIM_NO_INDEX, SIM_NO_INDEX);
}

void toy_issue_collective(SimSchedule *schedule, guint rank, guint group, gint64 size_bytes,
                          SimOp op)
{
    SimMessage message = {group, size_bytes};
    op.kind = SIM_OP_COLLECTIVE;
    op.stream = group + 1;
    op.messages = &message;
    op.n_messages = 1;
    toy_issue(schedule, rank, op);
}

void toy_gather_everywhere(SimSchedule *schedule, guint group, gint64 size_bytes)
{
    for (guint rank = 0; rank < schedule->n_ranks; rank++)
        toy_issue_collective(schedule, rank, group, size_bytes,
                             (SimOp){.name = "gather", .collective = SIM_ALL_GATHER});
}

void write_free_platform(void)
{
    write_json("free.json", "{'device': {'flops': 1e12}, 'switch': {'devices': 8, 'bandwidth': "
                            "1e17}, 'node': {'devices': 8, 'bandwidth': 1e17}}");
}

SimTraffic traffic_of(const SimExperiment *experiment, guint rank, const char *axis, const char *op)
{
    g_autoptr(GArray) rows = sim_sum_traffic(sim_schedule_program(experiment->schedule, rank));
    SimTraffic sum = {0};
    for (guint i = 0; i < rows->len; i++) {
        const SimTraffic *row = &g_array_index(rows, SimTraffic, i);
        if (g_str_equal(row->axis, axis) && g_str_equal(row->op, op)) {
            sum.count += row->count;
            sum.size_bytes += row->size_bytes;
            sum.group_size = row->group_size;
        }
    }
    return sum;
}

Tally tally_ops(const SimExperiment *experiment, guint rank, const char *part)
{
    Tally sum = {0};
    for (SimCursor at = {.program = sim_schedule_program(experiment->schedule, rank)};
         sim_cursor_next(&at);) {
        if (strstr(at.op->name, part) == NULL)
            continue;
        sum.count++;
        sum.size_bytes += (double)(at.op->n_messages > 0 ? at.op->messages[0].size_bytes
                                                         : at.op->kernel.traffic_bytes);
    }
    return sum;
}

double resident_bytes(const SimExperiment *experiment, SimMemoryKind kind)
{
    double kind_bytes[SIM_N_MEMORY_KINDS] = {0};
    sim_memory_add_resident(sim_schedule_program(experiment->schedule, 0), kind_bytes);
    return kind_bytes[kind];
}

static SimCursor seek_op(const SimExperiment *experiment, guint rank, const char *name)
{
    SimCursor at = {.program = sim_schedule_program(experiment->schedule, rank)};
    gboolean is_found = FALSE;
    while (!is_found && sim_cursor_next(&at))
        is_found = g_str_equal(at.op->name, name);
    ck_assert_msg(is_found, "no operation is named %s", name);
    return at;
}

const SimOp *find_op(const SimExperiment *experiment, guint rank, const char *name)
{
    return seek_op(experiment, rank, name).op;
}

SimSpan find_span(const SimExperiment *experiment, const char *name)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SimTimeline) timeline = sim_simulate(experiment->schedule, experiment->platform,
                                                   &(SimRunOptions){.records_spans = TRUE}, &error);
    assert_no_error(error);
    return timeline->lanes[0].spans[seek_op(experiment, 0, name).n_visited - 1];
}
