/* The text of `platform`, `collective`, `kernel` and `keys`. */
#include "report/renderers.h"

void sim_print_platform(GString *out, const cJSON *result)
{
    sim_fill_each(out, result, "device_kinds", "{platform}: {network}\n",
                  "\n{count:count} x {name}\n"
                  "[  bf16 peak\v{flops_per_s:flops}\n]"
                  "[  fp8 peak\v{fp8_flops_per_s:flops}\n]"
                  "[  mxfp8 peak\v{mxfp8_flops_per_s:flops}\n]"
                  "[  nvfp4 peak\v{nvfp4_flops_per_s:flops}\n]"
                  "[  fp32 peak\v{fp32_flops_per_s:flops}\n]"
                  "[  memory\v{memory_bytes:bytes}\n]"
                  "[  memory bandwidth\v{memory_bytes_per_s:rate}\n]"
                  "[  power limit\v{power_limit_w:figure} W\n]");
    sim_fill(out, result, "[\nWrote {platform_file}\n]");
    sim_print_warnings_and_notes(out, result);
}

/* A @row for each of the "results". Where there is only one, its keys are in @table itself. */
static void print_results(GString *out, const cJSON *table, const char *row)
{
    if (sim_json_member(table, "results") != NULL)
        sim_fill_each(out, table, "results", "", row);
    else
        sim_fill(out, table, row);
}

/* Headings start with "#", as those of nccl-tests do. */
static void print_collective(GString *out, const cJSON *table, const cJSON *result)
{
    sim_fill(out, result, "# shardsim {version}\n");
    sim_fill(out, table,
             "# {op} over {devices:count} devices of {platform}: {network}\n#\n"
             "#\tsize\ttime\talgbw\tbusbw\talgorithm\tprotocol\n"
             "#\t(B)\t(us)\t(GB/s)\t(GB/s)\n");
    print_results(out, table,
                  "\t{bytes:%.0f}\t{time_s:us}\t{algbw_bytes_per_s:giga}\t{busbw_bytes_per_s:giga}"
                  "\t{algorithm}\t{protocol}\n");
}

void sim_print_collectives(GString *out, const cJSON *result)
{
    for (const cJSON *table = sim_first_at(result, "tables"); table != NULL; table = table->next)
        print_collective(out, table, result);
    if (sim_json_member(result, "tables") == NULL)
        print_collective(out, result, result);
    sim_print_warnings_and_notes(out, result);
}

void sim_print_kernels(GString *out, const cJSON *result)
{
    sim_fill(out, result,
             "# shardsim {version}\n# one device of {platform}\n#\n"
             "#\ttime\trate\ttraffic\vkernel\n"
             "#\t(us)\t(TFLOP/s)\t(GB/s)\n");
    print_results(
        out, result,
        "\t{time_s:us}\t{flops_per_s:tera}\t{bytes_per_s:giga}\v{kernel}[{backward?} backward]\n");
    sim_print_warnings_and_notes(out, result);
}

void sim_print_platforms(GString *out, const cJSON *result)
{
    sim_fill_each(out, result, "platforms", "Platforms\n", "  {name}\v{about}\n");
}

void sim_print_keys(GString *out, const cJSON *result)
{
    const char *section = NULL;
    for (const cJSON *key = sim_first_at(result, "keys"); key != NULL; key = key->next) {
        if (g_strcmp0(section, sim_text_at(key, "section")) != 0)
            sim_fill(out, key, section != NULL ? "\n{section}\n" : "{section}\n");
        section = sim_text_at(key, "section");
        sim_print(out, "  %-29s ", sim_text_at(key, "local_name"));
        sim_fill(out, key, "{help}[ ({choices})]");
        const char *remark =
            sim_is_true_at(key, "required") ? "required" : sim_json_text(key, "default_text");
        if (remark != NULL)
            sim_print(out, " [%s]", remark);
        sim_print(out, "\n");
    }
    sim_fill_each(out, result, "models", "\nModels\n", "  {name}\v{about}\n");
    sim_fill_each(out, result, "frameworks", "\nFrameworks\n", "  {name}\v{about}\n");
}
