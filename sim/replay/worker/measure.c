/* Decides how many steps to take, and which of them count. All ranks get the same step times, and
 * so make the same decisions. */
#include "replay/statistics.h"
#include "replay/worker/worker.h"

enum { MAX_RETAKES_PER_STEP = 10 };
static const double max_retaking_s = 30;

/* Returns the time that it took. */
static double warm_up(const SimWorker *worker)
{
    g_autofree SimSpan *spans = g_new(SimSpan, worker->program->length);
    double spent_s = 0;
    for (guint step = 0; step < worker->options.n_warmup; step++)
        spent_s += sim_run_step(worker, "warm-up step", step + 1, spans);
    return spent_s;
}

static double take_step(SimWorker *worker)
{
    SimSpan *spans = g_new(SimSpan, worker->program->length);
    double step_s =
        sim_run_step(worker, "step", worker->steps_s->len + worker->disturbed_s->len + 1, spans);
    g_array_append_val(worker->steps_s, step_s);
    g_ptr_array_add(worker->step_spans, spans);
    return step_s;
}

static void set_slowest_aside(SimWorker *worker)
{
    const double *steps_s = (const double *)worker->steps_s->data;
    guint slowest = 0;
    for (guint i = 1; i < worker->steps_s->len; i++)
        slowest = steps_s[i] > steps_s[slowest] ? i : slowest;
    g_array_append_val(worker->disturbed_s, steps_s[slowest]);
    g_array_remove_index(worker->steps_s, slowest);
    g_ptr_array_remove_index(worker->step_spans, slowest);
}

static void retake_disturbed(SimWorker *worker)
{
    const GArray *steps_s = worker->steps_s;
    double spent_s = 0;
    while (sim_count_undisturbed((const double *)steps_s->data, steps_s->len) < steps_s->len &&
           worker->disturbed_s->len < MAX_RETAKES_PER_STEP * steps_s->len &&
           spent_s < max_retaking_s) {
        spent_s += take_step(worker);
        set_slowest_aside(worker);
    }
}

void sim_worker_measure(SimWorker *worker)
{
    const SimReplayOptions *options = &worker->options;
    worker->steps_s = g_array_new(FALSE, FALSE, sizeof(double));
    worker->step_spans = g_ptr_array_new_with_free_func(g_free);
    worker->disturbed_s = g_array_new(FALSE, FALSE, sizeof(double));
    double spent_s = warm_up(worker);
    while (worker->steps_s->len < options->n_steps) {
        double step_s = take_step(worker);
        spent_s += step_s;
        if (options->budget_s > 0 && spent_s + step_s > options->budget_s)
            return;
    }
    if (!options->keeps_all)
        retake_disturbed(worker);
}
