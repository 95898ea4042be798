#include "replay/backends.h"

#include "core/error.h"

static const SimBackendKind backends[] = {
    {"cpu", "Open MPI and OpenBLAS, which ./bootstrap installs", TRUE, "fp32", SIM_FP32, 1},
    {"cuda", "Open MPI, and the CUDA toolkit with cuDNN and NCCL", FALSE, NULL, SIM_BF16, 8},
};

const SimBackendKind *sim_find_backend(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(backends) + 1] = {NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(backends); i++) {
        if (name == NULL || g_ascii_strcasecmp(name, backends[i].name) == 0)
            return &backends[i];
        names[i] = backends[i].name;
    }
    g_autofree char *choices = sim_describe_choices(name, names);
    (void)sim_refuse(error, "--backend: \"%s\" is not a back end; %s", name, choices);
    return NULL;
}

char *sim_find_worker(const SimBackendKind *backend, GError **error)
{
    g_autofree char *name = g_strconcat("shardsim-worker-", backend->name, NULL);
    g_autofree char *own_path = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(own_path != NULL ? own_path : ".");
    g_autofree char *beside = g_build_filename(folder, name, NULL);
    char *path =
        g_find_program_in_path(g_file_test(beside, G_FILE_TEST_IS_EXECUTABLE) ? beside : name);
    if (path == NULL)
        (void)sim_refuse(error, "--backend: %s is not built; it needs %s when configure runs", name,
                         backend->needs);
    return path;
}
