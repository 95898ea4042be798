#include "core/io/catalogue.h"

#include "core/error.h"
#include "core/io/files_read.h"
#include "core/io/json_reader.h"

const SimCatalogueFile *sim_catalogue_find(const char *folder, const char *name)
{
    for (const SimCatalogueFile *file = sim_catalogue_files; file->folder != NULL; file++) {
        if (g_str_equal(file->folder, folder) && g_ascii_strcasecmp(file->name, name) == 0)
            return file;
    }
    return NULL;
}

const char **sim_catalogue_names(const char *folder)
{
    GPtrArray *names = g_ptr_array_new();
    for (const SimCatalogueFile *file = sim_catalogue_files; file->folder != NULL; file++) {
        if (g_str_equal(file->folder, folder))
            g_ptr_array_add(names, (gpointer)file->name);
    }
    g_ptr_array_add(names, NULL);
    return (const char **)g_ptr_array_free(names, FALSE);
}

cJSON *sim_catalogue_load(const char *folder, const char *name, const char *blame, GError **error)
{
    const SimCatalogueFile *file = sim_catalogue_find(folder, name);
    if (file != NULL)
        return sim_json_parse_object(file->text, file->name, error);
    sim_files_read_add(name); /* also if it is missing, as it may appear */
    if (g_file_test(name, G_FILE_TEST_EXISTS))
        return sim_json_load_object(name, error);

    g_autofree const char **names = sim_catalogue_names(folder);
    g_autofree char *choices = sim_describe_choices(name, names);
    (void)sim_refuse(error, "%s: \"%s\" is neither a file nor in the catalogue; %s", blame, name,
                     choices);
    return NULL;
}
