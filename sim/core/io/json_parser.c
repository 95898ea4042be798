#include "core/io/json_parser.h"

#include <math.h>
#include <string.h>

/* For cJSON to own. Its own functions would need a terminated string, and copy that again. */
static char *copy_text(const void *text, size_t length)
{
    char *copy = memcpy(cJSON_malloc(length + 1), text, length);
    copy[length] = '\0';
    return copy;
}

static void attach(SimJsonParser *parser, cJSON *value)
{
    value->string = g_steal_pointer(&parser->key);
    if (parser->depth > 0)
        cJSON_AddItemToArray(sim_json_parser_parent(parser), value);
    else
        parser->root = value;
}

static int add_scalar(SimJsonParser *parser, cJSON *value)
{
    attach(parser, value);
    return parser->listen(parser, value);
}

static int on_null(void *parser)
{
    return add_scalar(parser, cJSON_CreateNull());
}

static int on_boolean(void *parser, int truth)
{
    return add_scalar(parser, cJSON_CreateBool(truth));
}

static int on_string(void *parser, const unsigned char *text, size_t length)
{
    cJSON *string = cJSON_CreateNull();
    string->type = cJSON_String;
    string->valuestring = copy_text(text, length);
    return add_scalar(parser, string);
}

/* A number that overflows becomes text, so that its key refuses it. */
static int on_number(void *parser, const char *text, size_t length)
{
    char *end = NULL;
    double number = (double)g_ascii_strtoll(text, &end, 10); /* the faster, and enough for most */
    if (end != text + length || length > 18)
        number = g_ascii_strtod(text, NULL);
    return isfinite(number) ? add_scalar(parser, cJSON_CreateNumber(number))
                            : on_string(parser, (const unsigned char *)text, length);
}

static int on_key(void *data, const unsigned char *text, size_t length)
{
    SimJsonParser *parser = data;
    parser->key = copy_text(text, length);
    return parser->listen(parser, NULL);
}

static int open_bracket(SimJsonParser *parser, cJSON *(*create)(void))
{
    parser->is_too_deep = parser->depth == SIM_JSON_MAX_DEPTH;
    if (parser->is_too_deep)
        return FALSE;
    cJSON *container = create();
    attach(parser, container);
    parser->open[parser->depth++] = container;
    return parser->listen(parser, NULL);
}

static int on_object(void *parser)
{
    return open_bracket(parser, cJSON_CreateObject);
}

static int on_list(void *parser)
{
    return open_bracket(parser, cJSON_CreateArray);
}

static int on_closing(void *data)
{
    SimJsonParser *parser = data;
    return parser->listen(parser, parser->open[--parser->depth]);
}

void sim_json_parser_start(SimJsonParser *parser)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_closing,
        .yajl_start_array = on_list,
        .yajl_end_array = on_closing,
    };
    parser->yajl = yajl_alloc(&callbacks, NULL, parser);
    yajl_config(parser->yajl, yajl_dont_validate_strings, TRUE);
}

void sim_json_parser_clear(SimJsonParser *parser)
{
    yajl_free(parser->yajl);
    cJSON_Delete(parser->root);
    cJSON_free(parser->key);
}
