#include "input/nccl_log.h"

gboolean sim_find_collective(const char *word, SimCollective *collective)
{
    g_autoptr(GString) wanted = g_string_ascii_down(g_string_new(word));
    g_string_replace(wanted, "_perf", "", 0);
    g_string_replace(wanted, "-", "", 0);
    g_string_replace(wanted, "_", "", 0);
    for (guint i = 0; sim_collective_names[i] != NULL; i++) {
        g_autoptr(GString) name = g_string_new(sim_collective_names[i]);
        g_string_replace(name, "_", "", 0);
        if (g_string_equal(name, wanted)) {
            *collective = (SimCollective)i;
            return TRUE;
        }
    }
    return FALSE;
}
