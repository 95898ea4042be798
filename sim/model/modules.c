#include "model/modules.h"

static void free_module(gpointer data)
{
    SimModule *module = data;
    g_ptr_array_unref(module->children);
    g_free(module->path);
    g_free(module);
}

static SimModule *add_module(SimModuleTree *tree, SimModule *parent, const char *path)
{
    SimModule *module = g_new(SimModule, 1);
    *module = (SimModule){g_strdup(path), tree->modules->len, .parent = parent,
                          .children = g_ptr_array_new()};
    g_ptr_array_add(tree->modules, module);
    g_hash_table_insert(tree->by_path, module->path, module);
    if (parent != NULL)
        g_ptr_array_add(parent->children, module);
    return module;
}

SimModuleTree *sim_module_tree_new(void)
{
    SimModuleTree *tree = g_new0(SimModuleTree, 1);
    tree->modules = g_ptr_array_new_with_free_func(free_module);
    tree->by_path = g_hash_table_new(g_str_hash, g_str_equal);
    tree->root = add_module(tree, NULL, "");
    return tree;
}

void sim_module_tree_free(SimModuleTree *tree)
{
    g_hash_table_unref(tree->by_path);
    g_ptr_array_unref(tree->modules);
    g_free(tree);
}

SimModule *sim_module_at(SimModuleTree *tree, SimModule *parent, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, ".", -1);
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *full =
            g_strconcat(parent->path, parent->parent != NULL ? "." : "", *name, NULL);
        SimModule *child = g_hash_table_lookup(tree->by_path, full);
        parent = child != NULL ? child : add_module(tree, parent, full);
    }
    return parent;
}

void sim_module_add_bytes(SimModule *module, SimModuleRole role, gint64 n_parameters,
                          gint64 size_bytes)
{
    module->role = role;
    for (; module != NULL; module = module->parent) {
        module->size_bytes += size_bytes;
        module->n_parameters += n_parameters;
    }
}

void sim_module_tie(SimModule *first, SimModule *second)
{
    second->role = SIM_MODULE_PARAMETER;
    first->tied = second;
    second->tied = first;
}

gboolean sim_module_contains(const SimModule *outer, const SimModule *module)
{
    while (module != NULL && module != outer)
        module = module->parent;
    return module != NULL;
}

static void list_tensors(const SimModule *module, GPtrArray *tensors)
{
    if (module->role != SIM_MODULE)
        g_ptr_array_add(tensors, (gpointer)module);
    for (guint i = 0; i < module->children->len; i++)
        list_tensors(sim_module_child(module, i), tensors);
}

GPtrArray *sim_module_list_tensors(const SimModule *module)
{
    GPtrArray *tensors = g_ptr_array_new();
    list_tensors(module, tensors);
    return tensors;
}
