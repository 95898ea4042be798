/* The text of what only some kinds of job have: an embedding plan, a device map or a trace. */
#include "report/text/sections.h"

enum { MAX_LISTED_FILES = 16 };

/* Each table or, of many, their totals. */
static void print_embeddings(GString *out, const cJSON *plan)
{
    sim_fill(out, sim_json_member(plan, "groups_in_use"),
             "\nEmbedding plan; plan rank k is member k of each sharding group\n"
             "  sharding groups\v{sharding_groups}\n"
             "[  replica groups\v{replica_groups}\n]"
             "[  intra groups\v{intra_groups}\n]"
             "[  cross groups\v{cross_groups}\n]");
    if (sim_json_member(plan, "totals") != NULL) {
        sim_fill_each(
            out, plan, "totals",
            "\n  sharding\ttables\tplanned\tshards\tparameters\vDTensor placements\n",
            "  {#}\t{tables}\t{planned}\t{shards}\t{parameters:count}\v[{placements}|none]\n");
        sim_print(out, "  --json has each table's shards and ranks\n");
        return;
    }
    sim_fill_each(
        out, plan, "tables",
        "\n  table\vsharding\vchosen by\tshards\tlargest\vDTensor placements\vplan ranks\n",
        "  {name}\v{sharding}\v[{planned?}planner|you]\t{shard_count}"
        "\t{shard_rows:count} x {shard_columns}\v[{placements}|none]\v{plan_ranks}\n");
}

static void print_device(GString *out, const cJSON *row)
{
    sim_fill(out, row, sim_json_text(row, "device") != NULL ? "{device}" : "GPU {device}");
}

/* The GPUs come first, in the order of memory.stages. */
static void print_devices(GString *out, const cJSON *result)
{
    sim_print(out, "\nDevices\tbudget\tweights\tpeak\treserved\truntime\tcapacity\n");
    const cJSON *stage = sim_first_at(result, "memory.stages");
    for (const cJSON *row = sim_first_at(result, "placement"); row != NULL; row = row->next) {
        if (stage == NULL && sim_number_at(row, "weights_bytes") == 0)
            continue;
        print_device(g_string_append(out, "  "), row);
        sim_fill(out, row, "\t{budget_bytes:bytes}\t{weights_bytes:bytes}");
        if (stage != NULL) {
            sim_fill(out, stage,
                     "\t{peak_bytes:bytes}\t{reserved_bytes:bytes}\t{runtime_bytes:bytes}"
                     "\t{capacity_bytes:bytes}\v");
            sim_fill(out, stage,
                     sim_stage_overflows(stage) ? "OUT OF MEMORY" : "[{peak_bytes?}|unused]");
            stage = stage->next;
        }
        sim_print(out, "\n");
    }
}

static void print_copies(GString *out, const cJSON *copies)
{
    g_autoptr(GString) rows = g_string_new("");
    sim_fill(rows, copies,
             "[  between GPUs\t{between_gpus_bytes:bytes}\n]"
             "[  NVMe to host\t{disk_to_host_bytes:bytes}\n]"
             "[  host to device\t{host_to_device_bytes:bytes}\n]"
             "[  device to host\t{device_to_host_bytes:bytes}\n]");
    if (rows->len > 0)
        sim_print(out, "\nCopied in one call\n%s", rows->str);
}

static void print_checkpoint(GString *out, const cJSON *checkpoint)
{
    int n_files = sim_length_at(checkpoint, "files");
    sim_fill(out, checkpoint, "\nCheckpoint: {bytes:bytes}");
    sim_print(out, " in %s file%s", sim_format_count(n_files).text, sim_plural(n_files));
    sim_fill(out, checkpoint,
             "[, loaded in {load_s:time} at the full rate of the drives and links]\n");
    sim_fill_first(out, checkpoint, "files", MAX_LISTED_FILES, "", "  {name}\t{bytes:bytes}\n");
    if (n_files > MAX_LISTED_FILES)
        sim_print(out, "  and %s more, which --json lists\n",
                  sim_format_count(n_files - MAX_LISTED_FILES).text);
}

static void print_device_map(GString *out, const cJSON *result)
{
    sim_print(out, "\nDevice map\n");
    for (const cJSON *row = sim_first_at(result, "modules"); row != NULL; row = row->next) {
        sim_fill(out, row, "  {name}\t[{bytes:bytes}|tied]\v");
        print_device(out, row);
        sim_print(out, "\n");
    }
    print_devices(out, result);
    print_copies(out, sim_json_member(result, "copies"));
    print_checkpoint(out, sim_json_member(result, "checkpoint"));
}

void sim_print_details(GString *out, const cJSON *result)
{
    sim_print_mesh(out, result);
    if (sim_json_member(result, "embedding_plan") != NULL)
        print_embeddings(out, sim_json_member(result, "embedding_plan"));
    if (sim_json_member(result, "device_map") != NULL)
        print_device_map(out, result);
    if (sim_json_member(result, "trace") != NULL)
        sim_fill(out, sim_json_member(result, "trace"),
                 "\nThe trace\n"
                 "[  recorded span\v{span_s:time}\n]"
                 "[  peak allocated\v{peak_bytes:bytes}\n]"
                 "  collectives\v{collectives_retimed:count} timed on the platform, "
                 "{collectives_as_recorded:count} as recorded\n");
}
