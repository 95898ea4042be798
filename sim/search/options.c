#include "search/options.h"

#include "core/error.h"
#include "core/units.h"
#include "search/space.h"
#include "search/tasks.h"
#include "search/variations.h"

enum { MAX_JOBS = 512, MAX_BEST = 1000 };

gboolean sim_parse_jobs(const char *text, SimWorkers *workers, GError **error)
{
    gint64 n_jobs = 0;
    gboolean is_valid = sim_parse_count("--jobs", text, 1, MAX_JOBS, &n_jobs, error);
    *workers = (SimWorkers){.n_jobs = (guint)n_jobs};
    return is_valid;
}

static gboolean parse_part(const char *text, SimSweepOptions *sweep, GError **error)
{
    if (text == NULL)
        return TRUE;
    g_auto(GStrv) texts = g_strsplit(text, "/", 2);
    gint64 part = 0;
    gint64 n_parts = 0;
    if (g_strv_length(texts) != 2)
        return sim_refuse(error, "--part: \"%s\" is not valid; give one of so many, such as 3/8",
                          text);
    if (!sim_parse_count("--part", texts[1], 1, SIM_MAX_POINTS, &n_parts, error) ||
        !sim_parse_count("--part", texts[0], 1, n_parts, &part, error))
        return FALSE;
    sweep->part = (guint)part - 1;
    sweep->n_parts = (guint)n_parts;
    return TRUE;
}

gboolean sim_parse_sweep_options(const SimSweepArguments *typed, SimSweepOptions *sweep,
                                 GError **error)
{
    *sweep = (SimSweepOptions){typed->variations, .keep_folder = typed->keep_folder};
    return parse_part(typed->part, sweep, error) &&
           sim_parse_jobs(typed->jobs, &sweep->workers, error);
}

gboolean sim_parse_search_options(const SimSearchArguments *typed, SimSearchOptions *search,
                                  GError **error)
{
    gint64 n_devices = 0;
    gint64 n_best = 0;
    gint64 limit = 0;
    if (!sim_parse_count("--devices", typed->devices, 1, SIM_MAX_DEVICES, &n_devices, error) ||
        !sim_parse_count("--top", typed->top, 1, MAX_BEST, &n_best, error) ||
        !sim_parse_count("--limit", typed->limit, 1, SIM_MAX_LAYOUTS, &limit, error))
        return FALSE;
    if (typed->limit != NULL && typed->is_exhaustive)
        return sim_refuse(error, "--limit: --exhaustive has none; remove one of the two");
    *search = (SimSearchOptions){
        .variations = typed->variations,
        .n_devices = n_devices,
        .n_best = (guint)n_best,
        .max_simulations = (guint)limit,
        .is_exhaustive = typed->is_exhaustive,
    };
    return sim_parse_jobs(typed->jobs, &search->workers, error);
}

guint sim_workers_count(const SimWorkers *workers)
{
    return workers->n_jobs > 0 ? workers->n_jobs : sim_count_usable_cores();
}

void sim_workers_report(const SimWorkers *workers, guint n_done, guint n_all, const char *noun)
{
    if (workers->show_progress != NULL)
        workers->show_progress(n_done, n_all, noun, workers->data);
}
