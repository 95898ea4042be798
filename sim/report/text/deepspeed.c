/* The text of "deepspeed": its estimates of memory, and our own figures beside them. */
#include <math.h>

#include "report/text/sections.h"

/* A cell after a space; a dash for a size that is missing. */
static void print_gib(GString *out, double size_bytes)
{
    if (isnan(size_bytes))
        sim_print(out, " %9s", "-");
    else
        sim_print(out, " %9.2f", size_bytes / (1 << 30));
}

static void print_setup(GString *out, const cJSON *section)
{
    double n_nodes = sim_number_at(section, "nodes");
    double n_gpus = sim_number_at(section, "gpus_per_node");
    sim_print(out, "DeepSpeed's estimates of model states, in GiB (which it prints as \"GB\")\n");
    sim_print(out, "  %s parameters", sim_count_at(section, "total_params").text);
    if (sim_number_at(section, "largest_layer_params") > 0)
        sim_print(out, ", %s in the largest layer",
                  sim_count_at(section, "largest_layer_params").text);
    sim_print(out, "\n  %.0f node%s of %.0f GPU%s; the host's figure has a factor of %g\n", n_nodes,
              sim_plural(n_nodes), n_gpus, sim_plural(n_gpus),
              sim_number_at(section, "buffer_factor"));
}

static const char *offload_at(const cJSON *row, const char *key)
{
    return sim_is_true_at(row, key) ? "cpu" : "none";
}

/* Returns the row that describes the job, or NULL. */
static const cJSON *print_table(GString *out, const cJSON *row, int stage)
{
    const cJSON *job_row = NULL;
    if (row != NULL)
        sim_print(out, "\nZeRO-%-3d%10s%10s%s\n", stage, "per host", "per GPU",
                  stage == 2 ? "   in 2021" : "");
    for (; row != NULL; row = row->next) {
        job_row = sim_is_true_at(row, "is_this_job") ? row : job_row;
        sim_print(out, "%-8s", row == job_row ? "this job" : "");
        print_gib(out, sim_number_at(row, "host_bytes"));
        print_gib(out, sim_number_at(row, "gpu_bytes"));
        if (stage == 2) {
            print_gib(out, sim_number_at(row, "gpu_bytes_2021"));
            sim_print(out, "  offload_optimizer=%s\n", offload_at(row, "offload_optimizer"));
        } else {
            sim_print(out, "  offload_param=%-4s offload_optimizer=%-4s zero_init=%d\n",
                      offload_at(row, "offload_param"), offload_at(row, "offload_optimizer"),
                      sim_is_true_at(row, "zero_init"));
        }
    }
    return job_row;
}

static void print_line(GString *out, const char *label, double their_bytes, double our_bytes,
                       double most_bytes)
{
    sim_print(out, "  %-26s", label);
    print_gib(out, their_bytes);
    print_gib(out, our_bytes);
    if (!isnan(most_bytes))
        print_gib(out, most_bytes);
    sim_print(out, "\n");
}

static void print_comparison(GString *out, const cJSON *ours, const cJSON *memory,
                             const cJSON *job_row)
{
    static const struct {
        const char *label, *key;
    } parts[] = {
        {"model states", "model_states_bytes"},
        {"activations", "activations_bytes"},
        {"buckets, gathered weights", "communication_bytes"},
        {"fp32 gradients in update", "fp32_gradients_bytes"},
    };
    double their_bytes = sim_number_at(job_row, "gpu_bytes");
    sim_print(out, "\n%-28s%10s%10s%10s\n", "This job, in GiB", "DeepSpeed", "our peak", "at most");
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        print_line(out, parts[i].label, i == 0 ? their_bytes : NAN,
                   sim_number_at(sim_json_member(ours, "at_peak"), parts[i].key),
                   sim_number_at(sim_json_member(ours, "at_most"), parts[i].key));
    print_line(out, "per GPU", their_bytes, sim_number_at(memory, "peak_bytes"), NAN);
    print_line(out, "  with slack and runtime", NAN, sim_stage_step_bytes(memory), NAN);
    print_line(out, "per host", sim_number_at(job_row, "host_bytes"),
               sim_number_at(ours, "host_bytes"), NAN);
    if (sim_number_at(ours, "nvme_bytes") > 0)
        print_line(out, "per host, on NVMe", NAN, sim_number_at(ours, "nvme_bytes"), NAN);
    if (job_row != NULL)
        sim_print(out, "\n  DeepSpeed has no term for the fp32 copy; its model states have 4 bytes "
                       "a gradient\n  to allow for it. Its host figure includes start-up and the "
                       "factor; ours has neither.\n");
}

void sim_print_deepspeed(GString *out, const cJSON *result)
{
    const cJSON *section = sim_json_member(result, "deepspeed");
    if (section == NULL)
        return;
    print_setup(out, section);
    const cJSON *row_2 = print_table(out, sim_first_at(section, "zero2"), 2);
    const cJSON *row_3 = print_table(out, sim_first_at(section, "zero3"), 3);
    const cJSON *first = sim_first_at(section, "caveats");
    for (const cJSON *caveat = first; caveat != NULL; caveat = caveat->next)
        sim_print(out, "%s  %s.\n", caveat == first ? "\n" : "", caveat->valuestring);
    if (sim_json_member(section, "ours") != NULL)
        print_comparison(out, sim_json_member(section, "ours"), sim_json_member(result, "memory"),
                         row_2 != NULL ? row_2 : row_3);
}
