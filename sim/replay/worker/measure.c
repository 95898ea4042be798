/* All ranks get the same step times, and so make the same decisions. */
#include "replay/statistics.h"
#include "replay/worker/watch.h"
#include "replay/worker/worker.h"

enum { MAX_RETAKES_PER_STEP = 10 };
static const double max_retaking_s = 30;

static double take_step(const SimWorker *worker, const char *kind, guint number,
                        SimMeasurements *measured)
{
    double clock_offset_s = sim_align_clock(worker);
    g_autofree SimSpan *spans = g_new(SimSpan, worker->program->length);
    sim_watch_stage(TRUE, "running %s %u", kind, number);
    double step_s = sim_run_step(worker, clock_offset_s, spans);
    if (measured != NULL) {
        g_array_append_val(measured->steps_s, step_s);
        g_ptr_array_add(measured->spans, g_steal_pointer(&spans));
    }
    return step_s;
}

static void set_slowest_aside(SimMeasurements *measured)
{
    const double *steps_s = (const double *)measured->steps_s->data;
    guint slowest = 0;
    for (guint i = 1; i < measured->steps_s->len; i++)
        slowest = steps_s[i] > steps_s[slowest] ? i : slowest;
    g_array_append_val(measured->disturbed_s, steps_s[slowest]);
    g_array_remove_index(measured->steps_s, slowest);
    g_ptr_array_remove_index(measured->spans, slowest);
}

static void retake_disturbed(const SimWorker *worker, SimMeasurements *measured)
{
    const GArray *steps_s = measured->steps_s;
    double spent_s = 0;
    while (sim_count_undisturbed((const double *)steps_s->data, steps_s->len) < steps_s->len &&
           measured->disturbed_s->len < MAX_RETAKES_PER_STEP * steps_s->len &&
           spent_s < max_retaking_s) {
        spent_s +=
            take_step(worker, "step", steps_s->len + measured->disturbed_s->len + 1, measured);
        set_slowest_aside(measured);
    }
}

void sim_worker_measure(const SimWorker *worker, const SimStepPlan *plan, SimMeasurements *measured)
{
    double spent_s = 0;
    for (; measured->n_warmup < (guint)plan->n_warmup; measured->n_warmup++)
        spent_s += take_step(worker, "warm-up step", measured->n_warmup + 1, NULL);
    while (measured->steps_s->len < (guint)plan->n_steps) {
        double step_s = take_step(worker, "step", measured->steps_s->len + 1, measured);
        spent_s += step_s;
        if (plan->budget_s > 0 && spent_s + step_s > plan->budget_s)
            return;
    }
    if (!plan->keeps_all)
        retake_disturbed(worker, measured);
}
