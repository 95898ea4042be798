#include "report/text/run.h"

#include <math.h>
#include <string.h>

#include "report/text/sections.h"

enum { LINE_WIDTH = 100 };

static SimText format_rate(double rate)
{
    SimText text = sim_format_count(rate);
    if (rate < 100)
        g_ascii_formatd(text.text, sizeof text.text, "%.3g", rate);
    return text;
}

static void print_step(GString *out, const cJSON *result)
{
    const char *items = sim_json_text(result, "items");
    sim_print(out, "Step    %s", sim_seconds_at(result, "step_s").text);
    if (items != NULL)
        sim_print(out, ", %s %s/s, MFU %.1f%%\n        %s %s/s and %s TFLOP/s for each device",
                  format_rate(sim_number_at(result, "tokens_per_s")).text, items,
                  100 * sim_number_at(result, "mfu"),
                  format_rate(sim_number_at(result, "tokens_per_s_per_device")).text, items,
                  format_rate(sim_json_number(result, "tflops_per_device", 0)).text);
    sim_print(out, "\n");
}

static void print_accuracy(GString *out, const cJSON *accuracy)
{
    const char *machine = sim_json_text(accuracy, "machine");
    double n_runs = sim_number_at(accuracy, "runs");
    if (n_runs == 0)
        sim_print(out, "Error   unknown: there are no similar measured runs");
    else if (sim_length_at(accuracy, "outside") > 0)
        sim_print(out, "Error   unknown: the job lies outside what was measured");
    else
        sim_print(out,
                  "Error   %.1f%% on average in the step time, on clusters left out of the fit;\n"
                  "        %.1f%% (from %+.1f%% to %+.1f%%) on %.0f similar measured run%s",
                  100 * sim_number_at(accuracy, "overall_error"),
                  100 * sim_number_at(accuracy, "left_out.mean_abs_error"),
                  100 * sim_number_at(accuracy, "left_out.least_error"),
                  100 * sim_number_at(accuracy, "left_out.most_error"), n_runs, sim_plural(n_runs));

    sim_print(out, " (%s, %s", machine != NULL ? machine : "a platform file",
              sim_text_at(accuracy, "framework"));
    for (const cJSON *name = sim_first_at(accuracy, "features"); name != NULL; name = name->next)
        sim_print(out, ", %s", name->valuestring);
    sim_print(out, ")\n");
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
    double time_s = time_of(sim_json_member(result, "breakdown"), key, axis);
    sim_print_bar(out, label, sim_format_seconds(time_s).text,
                  time_s / sim_number_at(result, "step_s"));
}

static void print_breakdown(GString *out, const cJSON *result)
{
    const char *stages = sim_is_true_at(result, "takes_turns") ? "devices" : "pipeline_stages";
    sim_print(out, "\nTime, mean over ranks\n");
    print_parts(out, result, print_share, sim_number_at(result, stages) > 1);
}

/* The step is beside the breakdown, and its parts are within it. */
static void print_change(GString *out, const cJSON *result, const char *label, const char *key,
                         const char *axis)
{
    gboolean is_step = g_str_equal(key, "step_s");
    const cJSON *before = sim_json_find(result, is_step ? "healthy" : "healthy.breakdown");
    const cJSON *after = is_step ? result : sim_json_member(result, "breakdown");
    double more_s = time_of(sim_json_member(result, "change"), key, axis);
    g_autofree char *more =
        g_strconcat(more_s < 0 ? "-" : "+", sim_format_seconds(fabs(more_s)).text, NULL);
    sim_print(out, "  %-18s%10s%10s%10s %+7.1f%%\n", label,
              sim_format_seconds(time_of(before, key, axis)).text,
              sim_format_seconds(time_of(after, key, axis)).text, more,
              100 * more_s / sim_number_at(result, "healthy.step_s"));
}

static void print_faults(GString *out, const cJSON *result)
{
    sim_print(out, "\n%-20s%10s%10s%10s%9s\n", "With faults", "healthy", "faulty", "change",
              "of step");
    print_change(out, result, "step", "step_s", NULL);
    print_parts(out, result, print_change, sim_number_at(result, "healthy.breakdown.bubble_s") > 0);
}

static void print_size(GString *out, const char *label, double size_bytes, const cJSON *memory)
{
    sim_print_bar(out, label, sim_format_bytes(size_bytes).text,
                  size_bytes / sim_stage_step_bytes(memory));
}

static void print_memory(GString *out, const cJSON *memory)
{
    sim_print(out, "\nMemory at its peak");
    if (sim_length_at(memory, "stages") > 1)
        sim_print(out, ", on %s", sim_text_at(memory, "name"));
    sim_print(out, "\n");
    for (const cJSON *kind = sim_first_at(memory, "by_kind"); kind != NULL; kind = kind->next) {
        g_autofree char *label = g_strndup(kind->string, strlen(kind->string) - strlen("_bytes"));
        print_size(out, label, kind->valuedouble, memory);
    }
    print_size(out, "allocator slack",
               sim_number_at(memory, "reserved_bytes") - sim_number_at(memory, "peak_bytes"),
               memory);
    if (sim_number_at(memory, "runtime_bytes") > 0)
        print_size(out, "runtime", sim_number_at(memory, "runtime_bytes"), memory);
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
    sim_print(out, "\nSimulated as %s class%s of rank.\n",
              sim_count_at(result, "rank_classes").text,
              sim_number_at(result, "rank_classes") > 1 ? "es" : "");
    if (sim_json_text(result, "trace_file") != NULL)
        sim_print(out, "Wrote %s; open it at https://ui.perfetto.dev\n",
                  sim_text_at(result, "trace_file"));
    if (sim_json_text(result, "report_file") != NULL)
        sim_print(out, "Wrote %s; open it in a browser\n", sim_text_at(result, "report_file"));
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
    sim_print_training(out, result);
    sim_print_warnings(out, result);

    print_breakdown(out, result);
    if (sim_number_at(result, "memory.peak_bytes") > 0)
        print_memory(out, sim_json_member(result, "memory"));
    sim_print_activation_peak(out, result);
    sim_print_traffic(out, result, sim_number_at(result, "collectives_rank"));
    sim_print_details(out, result);
    sim_print_explanation(out, result);
    print_ending(out, result);
}
