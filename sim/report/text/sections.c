#include "report/text/sections.h"

static void print_host(GString *out, const cJSON *memory)
{
    double host_bytes = sim_number_at(memory, "host_bytes");
    double capacity_bytes = sim_number_at(memory, "host_capacity_bytes");
    if (host_bytes == 0)
        return;
    sim_print(out, "Host    %s a node", sim_format_bytes(host_bytes).text);
    if (capacity_bytes > 0)
        sim_print(out, " of %s: %s", sim_format_bytes(capacity_bytes).text,
                  host_bytes > capacity_bytes ? "DOES NOT FIT" : "fits");
    if (sim_number_at(memory, "nvme_bytes") > 0)
        sim_print(out, "; and %s on its NVMe drives", sim_bytes_at(memory, "nvme_bytes").text);
    sim_print(out, "\n");
}

static void print_overflow(GString *out, const cJSON *memory)
{
    const char *kind = sim_text_at(memory, "largest_kind");
    g_autofree char *key = g_strdup_printf("by_kind.%s_bytes", kind);
    sim_print(out, "DOES NOT FIT, over by %s\n        ", sim_bytes_at(memory, "over_bytes").text);
    if (sim_stage_peaks_at_startup(memory))
        sim_print(out, "A device builds the whole model before it is sharded; a step takes %s.\n",
                  sim_format_bytes(sim_stage_step_bytes(memory)).text);
    else
        sim_print(out, "The largest part is %s (%s); the largest buffer is \"%s\" (%s).\n", kind,
                  sim_bytes_at(memory, key).text, sim_text_at(memory, "largest_buffer"),
                  sim_bytes_at(memory, "largest_buffer_bytes").text);
}

void sim_print_verdict(GString *out, const cJSON *result)
{
    const cJSON *memory = sim_json_member(result, "memory");
    double peak_bytes = sim_number_at(memory, "peak_bytes");
    double needed_bytes = sim_number_at(memory, "needed_bytes");
    double capacity_bytes = sim_json_number(memory, "capacity_bytes", 0);
    if (peak_bytes == 0) {
        sim_print(out, "Memory  not modelled: the schedule has no buffers\n");
        return;
    }
    sim_print(out, "Memory  %s%s", sim_format_bytes(needed_bytes).text,
              sim_stage_peaks_at_startup(memory) ? " at start-up," : "");
    if (capacity_bytes > 0)
        sim_print(out, " of %s: ", sim_format_bytes(capacity_bytes).text);

    if (capacity_bytes == 0)
        sim_print(out, "; the capacity is unknown\n");
    else if (sim_is_true_at(memory, "is_tight"))
        sim_print(out, "fits, but only if the allocator frees its cache; tensors leave %s free\n",
                  sim_format_bytes(sim_number_at(memory, "reserved_bytes") - peak_bytes).text);
    else if (sim_stage_overflows(memory))
        print_overflow(out, memory);
    else
        sim_print(out, "fits, with %s to spare\n",
                  sim_format_bytes(capacity_bytes - needed_bytes).text);
    print_host(out, memory);
}

void sim_print_activation_peak(GString *out, const cJSON *result)
{
    if (g_str_equal(sim_text_at(result, "memory.peak_phase"), "update"))
        sim_print(out, "  The peak comes in the update. Before it, activations reach %s.\n",
                  sim_bytes_at(result, "memory.most_activations_bytes").text);
}

void sim_print_traffic(GString *out, const cJSON *result, double rank)
{
    const cJSON *first = sim_first_at(result, "collectives");
    if (first != NULL)
        sim_print(out, "\nTraffic of rank %-11.0f%10s%8s%10s\n", rank, "size", "ranks", "calls");
    for (const cJSON *row = first; row != NULL; row = row->next) {
        g_autofree char *label =
            g_strconcat(sim_text_at(row, "axis"), " ", sim_text_at(row, "op"), NULL);
        sim_print(out, "  %-25s%10s%8.0f%10s\n", label, sim_bytes_at(row, "bytes").text,
                  sim_number_at(row, "group_size"), sim_count_at(row, "count").text);
    }
}

static void print_trace(GString *out, const cJSON *trace)
{
    sim_print(out, "\nThe trace\n");
    if (sim_number_at(trace, "span_s") > 0)
        sim_print(out, "  %-18s%10s\n", "recorded span", sim_seconds_at(trace, "span_s").text);
    if (sim_number_at(trace, "peak_bytes") > 0)
        sim_print(out, "  %-18s%10s\n", "peak allocated", sim_bytes_at(trace, "peak_bytes").text);
    sim_print(out, "  %-18s%10s timed on the platform, %s as recorded\n", "collectives",
              sim_count_at(trace, "collectives_retimed").text,
              sim_count_at(trace, "collectives_as_recorded").text);
}

void sim_print_details(GString *out, const cJSON *result)
{
    sim_print_mesh(out, result);
    sim_print_embeddings(out, result);
    sim_print_device_map(out, result);
    if (sim_json_member(result, "trace") != NULL)
        print_trace(out, sim_json_member(result, "trace"));
}
