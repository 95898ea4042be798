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
