#include "replay/host_memory.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

/* The number after @label in the file, or -1. */
static int64_t read_number(const char *path, const char *label)
{
    g_autofree char *text = NULL;
    const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
    if (found == NULL)
        return -1;
    char *end = NULL;
    int64_t number = g_ascii_strtoll(found + strlen(label), &end, 10);
    return end > found + strlen(label) ? number : -1;
}

SimHostMemory sim_host_memory(void)
{
    static const char *const limits[] = {"/sys/fs/cgroup/memory.max",
                                         "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    SimHostMemory memory = {(int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
                            1024 * read_number("/proc/meminfo", "MemAvailable:")};
    for (gsize i = 0; i < G_N_ELEMENTS(limits); i++) {
        int64_t limit_bytes = read_number(limits[i], "");
        memory.total_bytes =
            limit_bytes > 0 ? MIN(memory.total_bytes, limit_bytes) : memory.total_bytes;
    }
    if (memory.available_bytes < 0 || memory.available_bytes > memory.total_bytes)
        memory.available_bytes = memory.total_bytes;
    return memory;
}
