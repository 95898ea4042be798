#include "search/options.h"

#include "search/tasks.h"

guint sim_workers_count(const SimWorkers *workers)
{
    return workers->n_jobs > 0 ? workers->n_jobs : sim_count_usable_cores();
}

void sim_workers_report(const SimWorkers *workers, guint n_done, guint n_all, const char *noun)
{
    if (workers->show_progress != NULL)
        workers->show_progress(n_done, n_all, noun, workers->data);
}
