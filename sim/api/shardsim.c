#include "api/shardsim.h"

#include <locale.h>

#include "cli/command.h"
#include "core/io/files_read.h"
#include "core/io/json_reader.h"
#include "study/result/run.h"
#include "trace/import.h"

#define JSON_ORIGIN "the JSON text"

struct ShardsimResult {
    GError *error;
    cJSON *answer;
    char *text;
};

static cJSON *predict(const ShardsimSources *given, GError **error)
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
    return sim_run_result(&sources, &(SimRunRequest){0}, error);
}

ShardsimResult *shardsim_run(const ShardsimSources *sources)
{
    /* The caller's locale may write numbers with a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t callers = uselocale(plain);

    ShardsimResult *result = g_new0(ShardsimResult, 1);
    result->answer = predict(sources != NULL ? sources : &(ShardsimSources){0}, &result->error);
    if (result->answer != NULL)
        result->text = cli_format_json(result->answer);

    sim_files_read_forget();
    uselocale(callers);
    freelocale(plain);
    return result;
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

double shardsim_number(const ShardsimResult *result, const char *path)
{
    const cJSON *value = sim_json_find(result->answer, path);
    return cJSON_IsBool(value) ? cJSON_IsTrue(value) : cJSON_GetNumberValue(value);
}

const char *shardsim_version(void)
{
    return PACKAGE_VERSION;
}
