/* The text of "deepspeed": its estimates of memory, and our own figures beside them. */
#include "report/text/sections.h"

static void print_estimates(GString *out, const cJSON *section)
{
    sim_fill(
        out, section,
        "DeepSpeed's estimates of model states, in GiB (which it prints as \"GB\")\n"
        "  {total_params:count} parameters[, {largest_layer_params:count} in the largest layer]\n"
        "  {nodes} node{nodes:s} of {gpus_per_node} GPU{gpus_per_node:s}; "
        "the host's figure has a factor of {buffer_factor:%g}\n");
    sim_fill_each(
        out, section, "zero2", "\nZeRO-2\tper host\tper GPU\tin 2021\n",
        "[{is_this_job?}this job]\t{host_bytes:GiB}\t{gpu_bytes:GiB}\t{gpu_bytes_2021:GiB}"
        "\voffload_optimizer=[{offload_optimizer?}cpu|none]\n");
    sim_fill_each(
        out, section, "zero3", "\nZeRO-3\tper host\tper GPU\n",
        "[{is_this_job?}this job]\t{host_bytes:GiB}\t{gpu_bytes:GiB}"
        "\voffload_param=[{offload_param?}cpu |none] "
        "offload_optimizer=[{offload_optimizer?}cpu |none] zero_init=[{zero_init?}1|0]\n");
    sim_fill_each(out, section, "caveats", "\n", "  {}.\n");
}

/* The row that describes the job, from @row on, or NULL. */
static const cJSON *find_job(const cJSON *row)
{
    while (row != NULL && !sim_is_true_at(row, "is_this_job"))
        row = row->next;
    return row;
}

static void print_comparison(GString *out, const cJSON *ours, const cJSON *memory,
                             const cJSON *theirs)
{
    sim_fill(out, theirs,
             "\nThis job, in GiB\tDeepSpeed\tour peak\tat most\n  model states\t{gpu_bytes:GiB}");
    sim_fill(out, ours,
             "\t{at_peak.model_states_bytes:GiB}\t{at_most.model_states_bytes:GiB}\n"
             "  activations\t-\t{at_peak.activations_bytes:GiB}\t{at_most.activations_bytes:GiB}\n"
             "  buckets, gathered weights\t-"
             "\t{at_peak.communication_bytes:GiB}\t{at_most.communication_bytes:GiB}\n"
             "  fp32 gradients in update\t-"
             "\t{at_peak.fp32_gradients_bytes:GiB}\t{at_most.fp32_gradients_bytes:GiB}\n");
    sim_fill(out, theirs, "  per GPU\t{gpu_bytes:GiB}");
    sim_fill(
        out, memory,
        "\t{peak_bytes:GiB}\n    with slack and runtime\t-\t{reserved_bytes+runtime_bytes:GiB}\n");
    sim_fill(out, theirs, "  per host\t{host_bytes:GiB}");
    sim_fill(out, ours, "\t{host_bytes:GiB}\n[  per host, on NVMe\t-\t{nvme_bytes:GiB}\n]");
    if (theirs != NULL)
        sim_print(out, "\n  DeepSpeed has no term for the fp32 copy; its model states have 4 bytes "
                       "a gradient\n  to allow for it. Its host figure includes start-up and the "
                       "factor; ours has neither.\n");
}

void sim_print_deepspeed(GString *out, const cJSON *result)
{
    const cJSON *section = sim_json_member(result, "deepspeed");
    if (section == NULL)
        return;
    print_estimates(out, section);
    const cJSON *row = find_job(sim_first_at(section, "zero2"));
    if (sim_json_member(section, "ours") != NULL)
        print_comparison(out, sim_json_member(section, "ours"), sim_json_member(result, "memory"),
                         row != NULL ? row : find_job(sim_first_at(section, "zero3")));
}
