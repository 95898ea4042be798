#include "api/shardsim.h"

#include <locale.h>

#include "api/commands.h"
#include "core/error.h"
#include "core/io/files_read.h"
#include "core/io/json_reader.h"
#include "trace/import.h"

#define JSON_ORIGIN "the JSON text"

struct ShardsimResult {
    GError *error;
    cJSON *answer;
    char *text;
};

static cJSON *answer(SimCommand *command, const ShardsimSources *given, const char *const *options,
                     GError **error)
{
    g_autoptr(cJSON) object = NULL;
    if (given->json != NULL &&
        (object = sim_json_parse_object(given->json, JSON_ORIGIN, error)) == NULL)
        return NULL;
    const SimSources sources = {
        .object = object,
        .object_origin = JSON_ORIGIN,
        .files = (char **)given->files,
        .assignments = (char **)given->settings,
        .platform = (char *)given->platform,
        .is_trace = sim_is_trace,
    };
    return command(&sources, options, error);
}

/* The caller's locale may write numbers with a decimal comma. Returns it, for leave_c_locale(). */
static locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t callers)
{
    freelocale(uselocale(callers));
}

static ShardsimResult *call(SimCommand *command, const ShardsimSources *sources,
                            const char *const *options)
{
    locale_t callers = enter_c_locale();
    ShardsimResult *result = g_new0(ShardsimResult, 1);
    result->answer =
        answer(command, sources != NULL ? sources : &(ShardsimSources){0}, options, &result->error);
    if (result->answer != NULL)
        result->text = sim_json_print_indented(result->answer);
    sim_files_read_forget();
    leave_c_locale(callers);
    return result;
}

ShardsimResult *shardsim_run(const ShardsimSources *sources)
{
    return call(sim_command_run, sources, NULL);
}

ShardsimResult *shardsim_memory(const ShardsimSources *sources, const char *const *options)
{
    return call(sim_command_memory, sources, options);
}

ShardsimResult *shardsim_sweep(const ShardsimSources *sources, const char *const *options)
{
    return call(sim_command_sweep, sources, options);
}

ShardsimResult *shardsim_search(const ShardsimSources *sources, const char *const *options)
{
    return call(sim_command_search, sources, options);
}

void shardsim_free(ShardsimResult *result)
{
    if (result == NULL)
        return;
    g_clear_error(&result->error);
    cJSON_Delete(result->answer);
    g_free(result->text);
    g_free(result);
}

ShardsimStatus shardsim_status(const ShardsimResult *result)
{
    if (result->answer != NULL)
        return SHARDSIM_ANSWERED;
    return g_error_matches(result->error, SIM_ERROR, SIM_ERROR_INPUT) ? SHARDSIM_BAD_INPUT
                                                                      : SHARDSIM_FAILED;
}

const char *shardsim_error(const ShardsimResult *result)
{
    return result->error != NULL ? result->error->message : NULL;
}

const char *shardsim_json(const ShardsimResult *result)
{
    return result->text;
}

/* The rows of a sweep are kept as text, and parsed here. */
static double find_number(const cJSON *value, char **names)
{
    g_autoptr(cJSON) row = NULL;
    for (; *names != NULL; names++) {
        if (row == NULL && cJSON_IsRaw(value))
            value = row = cJSON_Parse(value->valuestring);
        guint64 index = 0;
        value = cJSON_IsArray(value) &&
                        g_ascii_string_to_unsigned(*names, 10, 0, G_MAXINT, &index, NULL)
                    ? cJSON_GetArrayItem(value, (int)index)
                    : sim_json_member(value, *names);
    }
    return cJSON_IsBool(value) ? cJSON_IsTrue(value) : cJSON_GetNumberValue(value);
}

double shardsim_number(const ShardsimResult *result, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, ".", -1);
    locale_t callers = enter_c_locale();
    double number = find_number(result->answer, names);
    leave_c_locale(callers);
    return number;
}

const char *shardsim_version(void)
{
    return PACKAGE_VERSION;
}
