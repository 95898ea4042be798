#include "search/options.h"

#include "search/space.h"

enum { MAX_BEST = 1000 };

void sim_add_sweep_options(GArray *options, SimSweepOptions *sweep)
{
    const SimOption table[] = {
        {"vary", "KEY=A,B,C", "Values, or ranges such as 1..4, 8..64:8 and 1..1024:x2; may repeat",
         .list = &sweep->variations},
        {"keep", "FOLDER", "Save each result there as it comes, and use those that are there",
         .text = &sweep->keep_folder},
        {"part", "K/N", "Only the Kth of N parts, from 1; they merge in --keep",
         .text = &sweep->part},
        {"jobs", "N", "Points to simulate at a time; one a core if absent",
         .count = &sweep->workers.n_jobs, 1, SIM_MAX_JOBS, 'j'},
        {0},
    };
    sim_options_add(options, table);
}

void sim_add_search_options(GArray *options, SimSearchOptions *search)
{
    const SimOption table[] = {
        {"devices", "N", "How many there are; the workload's own count if absent",
         .count = &search->n_devices, 1, SIM_MAX_DEVICES},
        {"vary", "KEY=A,B,C", "Try these values for a key, in place of the usual ones; may repeat",
         .list = &search->variations},
        {"top", "N", "List this many; 5 if absent", .count = &search->n_best, 1, MAX_BEST},
        {"limit", "N", "Give up the proof after this many simulations; 1,000 if absent",
         .count = &search->max_simulations, 1, SIM_MAX_LAYOUTS},
        {"exhaustive", NULL, "Simulate every layout that fits: slower, with the same winner",
         .flag = &search->is_exhaustive},
        {"jobs", "N", "Layouts to simulate at a time; one a core if absent",
         .count = &search->workers.n_jobs, 1, SIM_MAX_JOBS, 'j'},
        {0},
    };
    sim_options_add(options, table);
}
