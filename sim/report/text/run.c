/* The text of `run`. */
#include <string.h>

#include "core/error.h"
#include "report/text/sections.h"

enum { LINE_WIDTH = 100 };

static void print_step(GString *out, const cJSON *result)
{
    sim_fill(
        out, result,
        "Step    {step_s:time}[{items?}, {tokens_per_s:figure} {items}/s, MFU {mfu:share}\n"
        "        {tokens_per_s_per_device:figure} {items}/s and "
        "[{tflops_per_device:figure}|0] TFLOP/s for each device]\n"
        "[ECMP    {routing.median_step_s:time} at the median of {routing.seeds} "
        "seed{routing.seeds:s}, from {routing.least_step_s:time} to {routing.most_step_s:time}\n]");
}

static void print_accuracy(GString *out, const cJSON *accuracy)
{
    if (sim_number_at(accuracy, "runs") == 0)
        sim_print(out, "Error   unknown: there are no similar measured runs");
    else if (sim_length_at(accuracy, "outside") > 0)
        sim_print(out, "Error   unknown: the job lies outside what was measured");
    else
        sim_fill(out, accuracy,
                 "Error   {overall_error:share} on average in the step time, on clusters left out "
                 "of the fit;\n"
                 "        {left_out.mean_abs_error:share} (from {left_out.least_error:change} to "
                 "{left_out.most_error:change}) on {runs} similar measured run{runs:s}");
    sim_fill(out, accuracy, " ([{machine}|a platform file], {framework}[, {features}])\n");
}

/* Prints the part of a step that a breakdown has under @key, or under @key and @axis. */
typedef void (*PrintPart)(GString *out, const cJSON *result, const char *label, const char *key,
                          const char *axis);

static double time_of(const cJSON *parts, const char *key, const char *axis)
{
    return axis != NULL ? sim_json_number(sim_json_member(parts, key), axis, 0)
                        : sim_number_at(parts, key);
}

static void print_parts(GString *out, const cJSON *result, PrintPart print, gboolean has_bubble)
{
    print(out, result, "compute", "compute_s", NULL);
    for (const cJSON *at = sim_first_at(result, "breakdown.exposed_s"); at != NULL; at = at->next) {
        g_autofree char *label = g_strconcat("exposed ", at->string, NULL);
        print(out, result, label, "exposed_s", at->string);
    }
    if (has_bubble || sim_number_at(result, "breakdown.bubble_s") > 0)
        print(out, result,
              sim_is_true_at(result, "takes_turns") ? "awaiting its turn" : "pipeline bubble",
              "bubble_s", NULL);
    print(out, result, "host", "host_s", NULL);
}

static void print_share(GString *out, const cJSON *result, const char *label, const char *key,
                        const char *axis)
{
    sim_print_bar(out, label, "time", time_of(sim_json_member(result, "breakdown"), key, axis),
                  sim_number_at(result, "step_s"));
}

static void print_breakdown(GString *out, const cJSON *result)
{
    const char *stages = sim_is_true_at(result, "takes_turns") ? "devices" : "pipeline_stages";
    sim_print(out, "\nTime, mean over ranks\n");
    print_parts(out, result, print_share, sim_number_at(result, stages) > 1);
}

static void print_change(GString *out, const cJSON *result, const char *label, const char *key,
                         const char *axis)
{
    double more_s = time_of(sim_json_member(result, "change"), key, axis);
    sim_print(
        out, "  %s\t%s\t%s\t%s\t%s\n", label,
        sim_format_seconds(time_of(sim_json_find(result, "healthy.breakdown"), key, axis)).text,
        sim_format_seconds(time_of(sim_json_member(result, "breakdown"), key, axis)).text,
        sim_format_as("+time", more_s).text,
        sim_format_as("change", more_s / sim_number_at(result, "healthy.step_s")).text);
}

static void print_faults(GString *out, const cJSON *result)
{
    sim_fill(out, result,
             "\nWith faults\thealthy\tfaulty\tchange\tof step\n"
             "  step\t{healthy.step_s:time}\t{step_s:time}\t{change.step_s:+time}"
             "\t{change.step_s/healthy.step_s:change}\n");
    print_parts(out, result, print_change, sim_number_at(result, "healthy.breakdown.bubble_s") > 0);
}

static void print_neighbours(GString *out, const cJSON *result)
{
    static const char row[] = "  "
                              "{file}\t{first_rank}\t{devices:count}\t{alone.step_s:time}\t{step_s:"
                              "time}\t{slowdown:%.3f}\t[{fits?}yes|no]\n";
    sim_print(out, "\nOn one fabric\tfirst rank\tdevices\talone\ttogether\tslowdown\tfits\n");
    sim_fill(out, result, row);
    sim_fill_each(out, result, "beside", "", row);
    for (const cJSON *job = sim_first_at(result, "beside"); job != NULL; job = job->next)
        sim_fill_each(out, job, "warnings", "", SIM_WARNING "{$file}: {}\n");
}

static void print_memory(GString *out, const cJSON *memory)
{
    double reserved_bytes = sim_number_at(memory, "reserved_bytes");
    double runtime_bytes = sim_number_at(memory, "runtime_bytes");
    double all_bytes = reserved_bytes + runtime_bytes;
    sim_fill(out, memory,
             sim_length_at(memory, "stages") > 1 ? "\nMemory at its peak, on {name}\n"
                                                 : "\nMemory at its peak\n");
    for (const cJSON *kind = sim_first_at(memory, "by_kind"); kind != NULL; kind = kind->next) {
        g_autofree char *label = g_strndup(kind->string, strlen(kind->string) - strlen("_bytes"));
        sim_print_bar(out, label, "bytes", kind->valuedouble, all_bytes);
    }
    sim_print_bar(out, "allocator slack", "bytes",
                  reserved_bytes - sim_number_at(memory, "peak_bytes"), all_bytes);
    if (runtime_bytes > 0)
        sim_print_bar(out, "runtime", "bytes", runtime_bytes, all_bytes);
}

static void print_finding(GString *out, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    gsize line_start = out->len;
    sim_print(out, "  -");
    for (char **word = words; *word != NULL; word++) {
        if (out->len - line_start + 1 + strlen(*word) > LINE_WIDTH) {
            line_start = out->len + 1;
            sim_print(out, "\n   ");
        }
        sim_print(out, " %s", *word);
    }
    sim_print(out, "\n");
}

static void print_ending(GString *out, const cJSON *result)
{
    if (g_strcmp0(cJSON_GetStringValue(sim_json_member(result, "engine")), "simgrid") == 0) {
        sim_fill(out, result,
                 "\nSimulated by the SimGrid engine, as {devices:count} actor{devices:s}.\n");
    } else {
        sim_fill(out, result, "\nSimulated by the folded engine, as {rank_classes:count} class");
        sim_print(out, "%s of rank.\n", sim_number_at(result, "rank_classes") > 1 ? "es" : "");
    }
    sim_print_written_files(out, result);
    sim_print_notes(out, result);
    sim_print(out, "\nWhat matters most\n");
    for (const cJSON *text = sim_first_at(result, "findings"); text != NULL; text = text->next)
        print_finding(out, text->valuestring);
}

void sim_print_run(GString *out, const cJSON *result)
{
    sim_print_header(out, result);
    print_step(out, result);
    sim_print_verdict(out, result);
    if (sim_json_member(result, "trace") == NULL)
        print_accuracy(out, sim_json_member(result, "accuracy"));
    if (sim_json_member(result, "healthy") != NULL)
        print_faults(out, result);
    if (sim_json_member(result, "beside") != NULL)
        print_neighbours(out, result);
    sim_print_training(out, result);
    sim_print_warnings(out, result);

    print_breakdown(out, result);
    if (sim_number_at(result, "memory.peak_bytes") > 0)
        print_memory(out, sim_json_member(result, "memory"));
    sim_print_activation_peak(out, result);
    sim_print_traffic(out, result);
    sim_print_details(out, result);
    sim_print_explanation(out, result);
    print_ending(out, result);
    sim_print_remedies(out, result);
}
