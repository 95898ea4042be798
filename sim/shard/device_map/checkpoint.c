#include "shard/device_map/checkpoint.h"

static void name_files(const SimModule *component, const char *stem, SimCheckpointFile *files,
                       guint n_files)
{
    for (guint i = 0; i < n_files; i++) {
        g_autofree char *number =
            n_files > 1 ? g_strdup_printf("-%05u-of-%05u", i + 1, n_files) : g_strdup("");
        g_autofree char *name = g_strconcat(component->path, component->parent != NULL ? "/" : "",
                                            stem, number, ".safetensors", NULL);
        files[i].name = g_intern_string(name);
    }
}

/* As huggingface_hub does it: in order, and with a file to itself for a tensor over the limit. */
void sim_cut_checkpoint(const SimModule *component, const char *stem, gint64 max_shard_bytes,
                        GArray *files)
{
    g_autoptr(GPtrArray) tensors = sim_module_list_tensors(component);
    guint first = files->len;
    SimCheckpointFile open = {0};
    for (guint i = 0; i < tensors->len; i++) {
        const SimModule *tensor = tensors->pdata[i];
        if (tensor->role == SIM_MODULE_UNSAVED_BUFFER || tensor->size_bytes == 0)
            continue;
        if (tensor->size_bytes > max_shard_bytes) {
            g_array_append_vals(files, &(SimCheckpointFile){NULL, tensor->size_bytes, 1}, 1);
            continue;
        }
        if (open.size_bytes + tensor->size_bytes > max_shard_bytes) {
            g_array_append_val(files, open);
            open = (SimCheckpointFile){0};
        }
        open.size_bytes += tensor->size_bytes;
        open.n_tensors++;
    }
    if (open.n_tensors > 0)
        g_array_append_val(files, open);
    name_files(component, stem, &g_array_index(files, SimCheckpointFile, first),
               files->len - first);
}
