#include "api/commands.h"

#include <errno.h>

#include "core/error.h"
#include "search/result.h"
#include "study/result/memory.h"
#include "study/result/run.h"

static gboolean refuse_word(const GOptionEntry *entries, const char *word, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; entries->long_name != NULL; entries++) {
        g_autofree char *name = g_strconcat("--", entries->long_name, NULL);
        g_strv_builder_add(builder, name);
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    g_autofree char *remedy = sim_describe_choices(word, (const char *const *)names);
    return sim_refuse(error, "%s: is not an option of this call; %s", word, remedy);
}

/* GLib takes the first word for the program's name, and may keep it as that of the process. */
static gboolean read_options(const GOptionEntry *entries, const char *const *words, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program_invocation_name);
    for (; words != NULL && *words != NULL; words++)
        g_strv_builder_add(builder, *words);
    g_auto(GStrv) left = g_strv_builder_end(builder);

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &left, &cause))
        return sim_refuse(error, "%s; put its value in the next word", cause->message);
    return left[1] == NULL || refuse_word(entries, left[1], error);
}

static void free_values(const GOptionEntry *entries)
{
    for (; entries->long_name != NULL; entries++) {
        if (entries->arg == G_OPTION_ARG_FILENAME)
            g_free(*(char **)entries->arg_data);
        else if (entries->arg == G_OPTION_ARG_FILENAME_ARRAY)
            g_strfreev(*(char ***)entries->arg_data);
    }
}

cJSON *sim_command_run(const SimSources *sources, const char *const *words G_GNUC_UNUSED,
                       GError **error)
{
    return sim_run_result(sources, &(SimRunRequest){0}, error);
}

cJSON *sim_command_memory(const SimSources *sources, const char *const *words, GError **error)
{
    SimMemoryRequest request = {0};
    const GOptionEntry entries[] = {
        {"total-params", .arg = G_OPTION_ARG_FILENAME, .arg_data = &request.total_params},
        {"largest-layer-params", .arg = G_OPTION_ARG_FILENAME,
         .arg_data = &request.largest_layer_params},
        {"gpus-per-node", .arg = G_OPTION_ARG_FILENAME, .arg_data = &request.gpus_per_node},
        {"nodes", .arg = G_OPTION_ARG_FILENAME, .arg_data = &request.nodes},
        {"buffer-factor", .arg = G_OPTION_ARG_FILENAME, .arg_data = &request.buffer_factor},
        {0},
    };
    cJSON *result =
        read_options(entries, words, error) ? sim_memory_result(sources, &request, error) : NULL;
    free_values(entries);
    return result;
}

cJSON *sim_command_sweep(const SimSources *sources, const char *const *words, GError **error)
{
    SimSweepArguments typed = {0};
    const GOptionEntry entries[] = {
        {"vary", .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = &typed.variations},
        {"keep", .arg = G_OPTION_ARG_FILENAME, .arg_data = &typed.keep_folder},
        {"part", .arg = G_OPTION_ARG_FILENAME, .arg_data = &typed.part},
        {"jobs", 'j', .arg = G_OPTION_ARG_FILENAME, .arg_data = &typed.jobs},
        {0},
    };
    SimSweepOptions options;
    g_autoptr(cJSON) result =
        read_options(entries, words, error) && sim_parse_sweep_options(&typed, &options, error)
            ? sim_sweep_result(sources, &options, error)
            : NULL;
    free_values(entries);
    return *error == NULL ? g_steal_pointer(&result) : NULL;
}

cJSON *sim_command_search(const SimSources *sources, const char *const *words, GError **error)
{
    SimSearchArguments typed = {0};
    const GOptionEntry entries[] = {
        {"devices", .arg = G_OPTION_ARG_FILENAME, .arg_data = &typed.devices},
        {"vary", .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = &typed.variations},
        {"top", .arg = G_OPTION_ARG_FILENAME, .arg_data = &typed.top},
        {"limit", .arg = G_OPTION_ARG_FILENAME, .arg_data = &typed.limit},
        {"exhaustive", .arg = G_OPTION_ARG_NONE, .arg_data = &typed.is_exhaustive},
        {"jobs", 'j', .arg = G_OPTION_ARG_FILENAME, .arg_data = &typed.jobs},
        {0},
    };
    SimSearchOptions options;
    cJSON *result =
        read_options(entries, words, error) && sim_parse_search_options(&typed, &options, error)
            ? sim_search_result(sources, &options, error)
            : NULL;
    free_values(entries);
    return result;
}
