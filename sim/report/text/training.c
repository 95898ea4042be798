/* The text of "training": a whole run, with its checkpoints, failures and cost. */
#include <math.h>

#include "report/text/sections.h"

static void print_checkpoints(GString *out, const cJSON *run)
{
    double interval = sim_number_at(run, "checkpoint_interval_steps");
    sim_fill(out, run,
             "  A checkpoint is {checkpoint_bytes:bytes}[ and takes {checkpoint_s:duration}, ]");
    sim_fill(out, run,
             interval == sim_number_at(run, "steps") ? "once, at the end"
                                                     : "[every {checkpoint_interval_steps:figure} "
                                                       "steps ({checkpoint_interval_s:duration})]");
    sim_fill(out, run,
             interval == sim_number_at(run, "best_checkpoint_interval_steps")
                 ? ", which is best.\n"
                 : "[; every {best_checkpoint_interval_steps:figure} "
                   "({best_checkpoint_interval_s:duration}) is best].\n");
}

void sim_print_training(GString *out, const cJSON *result)
{
    const cJSON *run = sim_json_member(result, "training");
    if (run == NULL)
        return;
    sim_fill(out, result,
             "\nWhole run of {training.tokens:figure} {items} in {training.steps:figure} steps: "
             "[{training.total_s:duration}, goodput {training.goodput:share}"
             "|NEVER FINISHES, since it fails before it can save its work]\n");
    double total_s = sim_number_at(run, "total_s");
    if (isfinite(total_s)) {
        sim_print_bar(out, "steps", "duration", sim_number_at(run, "useful_s"), total_s);
        sim_print_bar(out, "checkpoints", "duration", sim_number_at(run, "saving_s"), total_s);
        sim_print_bar(out, "lost to failures", "duration", sim_number_at(run, "lost_s"), total_s);
    }
    print_checkpoints(out, run);
    sim_fill(out, run,
             "[  The job fails every {mtbf_s:duration} on average.\n]"
             "[  It takes {device_hours:figure} device-hours"
             "[, which cost {cost:figure} at {price:%g} each].\n]");
}
