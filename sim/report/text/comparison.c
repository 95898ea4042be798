/* The text of `compare`. */
#include "report/renderers.h"

#define TIMES "\t{first_s:time}\t{second_s:time}\t{error:change}"

static const char *name_columns(const cJSON *result)
{
    return g_str_equal(sim_first_at(result, "labels")->valuestring, "simulated")
               ? "\tsimulated\tmeasured\terror"
               : "\tfirst\tsecond\tchange";
}

static void print_table(GString *out, const cJSON *result, const char *key, const char *title)
{
    gboolean has_calls = sim_json_member(sim_first_at(result, key), "first_count") != NULL;
    g_autofree char *heading =
        g_strconcat("\n", title, name_columns(result), has_calls ? "\t\tcalls\n" : "\n", NULL);
    sim_fill_each(out, result, key, heading,
                  has_calls ? "  {kind}" TIMES "\t{first_count:%.0f}\t{second_count:%.0f}\n"
                            : "  [{name}|{kind}]" TIMES "[{name?}\v{phase}, {what}]\n");
}

static void print_recordings(GString *out, const cJSON *result)
{
    sim_fill(out, sim_json_member(result, "memory"),
             "Peak buffer memory\t{first_bytes:bytes}\t{second_bytes:bytes}\t{error:change}\n");
    print_table(out, result, "kinds", "By kind, as a mean over ranks");
    print_table(out, result, "worst", "Operations that differ most");
    sim_fill(out, result,
             "\nTimes are summed over the calls, and messages include the wait for their peers.\n"
             "Matched {matched:count} operations on {ranks} rank{ranks:s}"
             "[{same_operations?}: all of them, in the same order].\n");
}

static void print_profiles(GString *out, const cJSON *result)
{
    sim_fill(out, sim_json_member(result, "compute"), "  compute" TIMES "\n");
    sim_fill(out, sim_json_member(result, "exposed_communication"),
             "[{first_s+second_s?}  exposed communication" TIMES "\n]");
    sim_fill(out, sim_json_member(result, "exposed_copies"),
             "[{first_s+second_s?}  exposed host copies" TIMES "\n]");
    sim_fill(out, sim_json_member(result, "idle"), "[{first_s+second_s?}  idle" TIMES "\n]");
    sim_fill(out, result,
             "Communication overlapped\t{overlap.first:share}\t{overlap.second:share}\n");
    print_table(out, result, "kinds", "By class of kernel");
    print_table(out, result, "collectives", "By collective, with the wait for peers");
    sim_fill(out, result, "\nFor one step, as the mean over {ranks} rank{ranks:s}.\n");
}

void sim_print_comparison(GString *out, const cJSON *result)
{
    sim_fill(
        out, result,
        "# shardsim {version}\n# {first} ({first_source}) against {second} ({second_source})\n\n");
    sim_print(out, "%s\n", name_columns(result));
    sim_fill(out, sim_json_member(result, "step"), "Step" TIMES "\n");
    if (sim_json_member(result, "matched") != NULL)
        print_recordings(out, result);
    else
        print_profiles(out, result);
    sim_print_written_files(out, result);
    sim_print_warnings_and_notes(out, result);
}
