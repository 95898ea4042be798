#include "trace/perfetto/passes.h"

#include <string.h>

/* Kernels of one pass, with none of another between them. */
typedef struct {
    char letter;
    gint microbatch, first_unit, last_unit;
    SimSpan span;
    gboolean joins_previous; /* in one slice */
} Run;

static const char letters[] = {[SIM_PHASE_FORWARD] = 'F',
                               [SIM_PHASE_RECOMPUTE] = 'B',
                               [SIM_PHASE_BACKWARD] = 'B',
                               [SIM_PHASE_UPDATE] = 'U',
                               [SIM_PHASE_WEIGHT_GRADIENT] = 'W'};

static gboolean is_same_pass(const Run *a, const Run *b)
{
    return a->letter == b->letter && (a->microbatch == b->microbatch || a->letter == 'U');
}

/* A kernel of no unit, such as one that fills a bucket, belongs to the pass around it. */
static gboolean continues(const Run *run, const Run *next)
{
    if (run->letter == 'U' || next->letter == 'U')
        return run->letter == next->letter;
    return next->first_unit == SIM_NO_INDEX ||
           (is_same_pass(run, next) && ABS(next->first_unit - run->last_unit) <= 1);
}

/* A whole backward pass also computes weights' gradients, each right after the rest of its unit.
 * A pass of their own starts again from the far end of the chunk. */
static gboolean is_part_of_backward(const Run *run, const Run *next, SimPhase last_phase)
{
    gint n_units_on = run->last_unit - next->first_unit;
    return run->letter == 'B' && next->letter == 'W' && run->microbatch == next->microbatch &&
           (n_units_on == 0 || (n_units_on == 1 && last_phase == SIM_PHASE_WEIGHT_GRADIENT));
}

static GArray *list_runs(const SimProgram *program, const SimSpan *spans)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(Run));
    SimPhase last_phase = SIM_PHASE_FORWARD;
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        if (at.op->kind != SIM_OP_KERNEL || at.op->stream != SIM_STREAM_COMPUTE)
            continue;
        Run next = {letters[at.op->phase], at.call->microbatch, at.call->unit, at.call->unit,
                    .span = spans[at.n_visited - 1]};
        Run *last = runs->len > 0 ? &g_array_index(runs, Run, runs->len - 1) : NULL;
        if (last != NULL && is_part_of_backward(last, &next, last_phase))
            next.letter = 'B';
        last_phase = at.op->phase;
        if (last == NULL || !continues(last, &next)) {
            g_array_append_val(runs, next);
            continue;
        }
        last->span.end_s = next.span.end_s;
        last->last_unit = next.last_unit != SIM_NO_INDEX ? next.last_unit : last->last_unit;
    }
    return runs;
}

/* Whether @run takes up the pass that stopped @n_back runs before it. In the same unit it surely
 * does. In the next it may instead begin the other chunk at the turn of a V, unless what came
 * between was a piece of a pass in the other direction. */
static gboolean resumes(const Run *run, guint n_back)
{
    const Run *earlier = run - n_back;
    const Run *between = run - 1;
    if (!is_same_pass(earlier, run) || run->letter == 'U' || between->letter == 'U')
        return FALSE;
    if (run->first_unit == earlier->last_unit)
        return TRUE;
    return n_back == 2 && ABS(run->first_unit - earlier->last_unit) == 1 &&
           (run->letter == 'F') != (between->letter == 'F') &&
           (between->joins_previous || between->first_unit == between->last_unit);
}

static void join_alternating(Run *runs, guint n_runs)
{
    for (guint i = 2; i < n_runs; i++) {
        guint n_joined = resumes(&runs[i], 2) ? 2 : i >= 3 && resumes(&runs[i], 3) ? 3 : 0;
        for (guint back = 0; back < n_joined; back++)
            runs[i - back].joins_previous = TRUE;
    }
}

static gboolean has_pass(const Run *runs, guint n_runs, const Run *wanted)
{
    for (guint i = 0; i < n_runs; i++) {
        if (is_same_pass(&runs[i], wanted))
            return TRUE;
    }
    return FALSE;
}

static SimPassSlice join(const Run *runs, guint n_runs)
{
    SimPassSlice slice = {"", {runs[0].span.start_s, runs[n_runs - 1].span.end_s}};
    if (runs[0].letter == 'U')
        g_strlcpy(slice.name, "update", sizeof slice.name);
    for (const char *letter = "FBW"; *letter != '\0'; letter++) {
        for (guint i = 0; i < n_runs; i++) {
            gsize length = strlen(slice.name);
            if (runs[i].letter == *letter && !has_pass(runs, i, &runs[i]))
                g_snprintf(slice.name + length, sizeof slice.name - length, "%s%c%d",
                           length > 0 ? "&" : "", *letter, runs[i].microbatch);
        }
    }
    return slice;
}

GArray *sim_list_pass_slices(const SimProgram *program, const SimSpan *spans)
{
    g_autoptr(GArray) list = list_runs(program, spans);
    Run *runs = (Run *)list->data;
    join_alternating(runs, list->len);

    GArray *slices = g_array_new(FALSE, FALSE, sizeof(SimPassSlice));
    for (guint first = 0, end = 1; first < list->len; first = end++) {
        while (end < list->len && runs[end].joins_previous)
            end++;
        SimPassSlice slice = join(runs + first, end - first);
        g_array_append_val(slices, slice);
    }
    return slices;
}
