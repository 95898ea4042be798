/* Asks the library what each way of recomputing costs a workload.
 *
 *     cc what_if.c $(pkg-config --cflags --libs shardsim) -o what_if
 *     ./what_if llama3-70b-h100.json */
#include <shardsim.h>
#include <stdio.h>

static const char *const settings[] = {"recompute=none", "recompute=selective", "recompute=full"};

/* As `shardsim run` gives it: what the allocator holds, and the runtime's own. */
static double memory_bytes(const ShardsimResult *result)
{
    return shardsim_number(result, "memory.reserved_bytes") +
           shardsim_number(result, "memory.runtime_bytes");
}

static ShardsimStatus print_row(const char *const *files, const char *setting)
{
    ShardsimResult *result = shardsim_run(
        &(ShardsimSources){.files = files, .settings = (const char *[]){setting, NULL}});
    ShardsimStatus status = shardsim_status(result);
    if (status == SHARDSIM_ANSWERED)
        printf("%-20s %8.3f s %7.1f GB%s\n", setting, shardsim_number(result, "step_s"),
               memory_bytes(result) / 1e9,
               shardsim_number(result, "fits") == 0 ? "  does not fit" : "");
    else
        (void)fprintf(stderr, "what_if: %s\n", shardsim_error(result));
    shardsim_free(result);
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        (void)fprintf(stderr, "Usage: what_if FILE...\n");
        return SHARDSIM_BAD_INPUT;
    }
    ShardsimStatus status = SHARDSIM_ANSWERED;
    for (size_t i = 0; i < sizeof settings / sizeof *settings && status == SHARDSIM_ANSWERED; i++)
        status = print_row((const char *const *)argv + 1, settings[i]);
    return (int)status;
}
