/* Reads the matrix that `nvidia-smi topo -m` prints, and hands on how each GPU of a node reaches
 * the other GPUs and the NICs. */
#pragma once

#include <glib.h>

enum { SIM_MAX_MATRIX_GPUS = 16, SIM_MAX_MATRIX_COLUMNS = 128 };

/* The way from one device to another, from the nearest. */
typedef enum {
    SIM_PATH_SELF,
    SIM_PATH_NVLINK, /* which hides the way over PCIe */
    SIM_PATH_PIX,    /* through one PCIe switch */
    SIM_PATH_PXB,    /* through several */
    SIM_PATH_PHB,    /* through a host bridge */
    SIM_PATH_NODE,   /* from one host bridge to another */
    SIM_PATH_SYS,    /* from one NUMA node to another */
} SimGpuPath;

typedef struct {
    guint n_gpus, n_nics;
    guint8 paths[SIM_MAX_MATRIX_GPUS][SIM_MAX_MATRIX_COLUMNS]; /* to the GPUs, and then the NICs */
    guint8 n_links[SIM_MAX_MATRIX_GPUS][SIM_MAX_MATRIX_GPUS];  /* 18 for NV18 */
    guint8 affinity[SIM_MAX_MATRIX_GPUS]; /* GPUs with the same CPUs have one number, from 0 */
    guint n_affinities;                   /* 0 without that column */
} SimGpuMatrix;

/* Whether @text has the header of such a matrix. */
gboolean sim_has_gpu_matrix(const char *text);

gboolean sim_gpu_matrix_load(const char *path, SimGpuMatrix *matrix, GPtrArray *notes,
                             GError **error);

/* Whether the matrix shows a switch, on GPUs that are built with @n_ports links. Behind one, each
 * cell has all the links of a GPU; without one, its links are the sum of its row. */
gboolean sim_gpu_matrix_is_switched(const SimGpuMatrix *matrix, guint n_ports);

/* The links of the GPU that has the most. */
guint sim_gpu_matrix_count_links(const SimGpuMatrix *matrix, guint n_ports);

/* Numbers from 0 the groups that chains of @are_joined pairs make. Returns how many there are. */
guint sim_gpu_matrix_group(const SimGpuMatrix *matrix,
                           gboolean (*are_joined)(const SimGpuMatrix *matrix, guint a, guint b),
                           guint8 *group_of_gpu);
