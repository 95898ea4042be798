#include "api/shardsim.h"

#include <errno.h>
#include <locale.h>

#include "core/error.h"
#include "core/io/files_read.h"
#include "core/io/json_reader.h"
#include "search/remedies/result.h"
#include "search/result.h"
#include "study/result/memory.h"
#include "study/result/run.h"
#include "trace/import.h"

#define JSON_ORIGIN "the JSON text"

struct ShardsimResult {
    GError *error;
    cJSON *answer;
    char *text;
};

/* Reads @words as the program reads its options, and returns what it prints with --json. */
typedef cJSON *Command(const SimSources *sources, const char *const *words, GError **error);

static gboolean refuse_word(const GArray *options, const char *word, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < options->len; i++) {
        g_autofree char *name = g_strconcat("--", g_array_index(options, SimOption, i).name, NULL);
        g_strv_builder_add(builder, name);
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    g_autofree char *remedy = sim_describe_choices(word, (const char *const *)names);
    return sim_refuse(error, "%s: is not an option of this call; %s", word, remedy);
}

/* GLib takes the first word for the program's name, and may keep it as that of the process. */
static gboolean read_options(GArray *options, const char *const *words, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program_invocation_name);
    for (; words != NULL && *words != NULL; words++)
        g_strv_builder_add(builder, *words);
    g_auto(GStrv) left = g_strv_builder_end(builder);

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    return sim_options_parse(options, context, &left, "put its value in the next word", error) &&
           (left[1] == NULL || refuse_word(options, left[1], error));
}

static cJSON *answer_run(const SimSources *sources, const char *const *words G_GNUC_UNUSED,
                         GError **error)
{
    return sim_result_add_remedies(sim_run_result(sources, &(SimRunRequest){0}, error), sources);
}

static cJSON *answer_memory(const SimSources *sources, const char *const *words, GError **error)
{
    SimMemoryRequest request = {0};
    g_autoptr(GArray) options = sim_options_new();
    sim_add_memory_options(options, &request);
    return read_options(options, words, error)
               ? sim_result_add_remedies(sim_memory_result(sources, &request, error), sources)
               : NULL;
}

static cJSON *answer_sweep(const SimSources *sources, const char *const *words, GError **error)
{
    SimSweepOptions sweep = {0};
    g_autoptr(GArray) options = sim_options_new();
    sim_add_sweep_options(options, &sweep);
    g_autoptr(cJSON) result =
        read_options(options, words, error) ? sim_sweep_result(sources, &sweep, error) : NULL;
    return *error == NULL ? g_steal_pointer(&result) : NULL;
}

static cJSON *answer_search(const SimSources *sources, const char *const *words, GError **error)
{
    SimSearchOptions search = {0};
    g_autoptr(GArray) options = sim_options_new();
    sim_add_search_options(options, &search);
    return read_options(options, words, error) ? sim_search_result(sources, &search, error) : NULL;
}

static cJSON *answer(Command *command, const ShardsimSources *given, const char *const *options,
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

static ShardsimResult *call(Command *command, const ShardsimSources *sources,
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
    return call(answer_run, sources, NULL);
}

ShardsimResult *shardsim_memory(const ShardsimSources *sources, const char *const *options)
{
    return call(answer_memory, sources, options);
}

ShardsimResult *shardsim_sweep(const ShardsimSources *sources, const char *const *options)
{
    return call(answer_sweep, sources, options);
}

ShardsimResult *shardsim_search(const ShardsimSources *sources, const char *const *options)
{
    return call(answer_search, sources, options);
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
