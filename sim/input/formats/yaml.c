/* YAML, by libyaml, with the types that PyYAML and OmegaConf give to bare words. */
#include <math.h>
#include <string.h>
#include <yaml.h>

#include "core/error.h"
#include "core/io/file.h"
#include "core/io/json_parser.h"
#include "input/formats/syntax.h"

/* A value costs its text and VALUE_BYTES, each time that an alias repeats it. */
enum { VALUE_BYTES = 64, MAX_BYTES = 32 << 20 };

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event; /* the latest */
    const char *text, *origin;
    GHashTable *anchors; /* name -> cJSON */
    gsize spent_bytes;
    GPtrArray *notes;
    GError *error;
} Yaml;

static cJSON *refuse_at(Yaml *yaml, yaml_mark_t mark, const char *problem)
{
    if (yaml->error == NULL)
        (void)sim_refuse(&yaml->error, "%s:%zu:%zu: %s", yaml->origin, mark.line + 1,
                         mark.column + 1, problem);
    return NULL;
}

static gboolean advance(Yaml *yaml)
{
    yaml_parser_t *parser = &yaml->parser;
    yaml_event_delete(&yaml->event);
    if (yaml->error != NULL || yaml_parser_parse(parser, &yaml->event))
        return yaml->error == NULL;
    yaml_mark_t mark = parser->problem_mark;
    if (parser->error == YAML_READER_ERROR)
        mark.line = sim_line_of(yaml->text, yaml->text + parser->problem_offset) - 1;
    g_autofree char *problem = g_strdup_printf(
        "not valid YAML: %s; indent with spaces, close quotes and brackets, and put text that has "
        "a colon in quotes",
        parser->problem);
    refuse_at(yaml, mark, problem);
    return FALSE;
}

static gboolean spend(Yaml *yaml, const char *text, guint depth)
{
    yaml->spent_bytes += VALUE_BYTES + (text != NULL ? strlen(text) : 0);
    if (depth > SIM_JSON_MAX_DEPTH)
        refuse_at(yaml, yaml->event.start_mark, "nested over the limit of 64 deep; use fewer");
    if (yaml->spent_bytes > MAX_BYTES)
        refuse_at(yaml, yaml->event.start_mark,
                  "over the limit of 32 MiB or half a million values, with its aliases written "
                  "out; use fewer");
    return yaml->error == NULL;
}

static gboolean spend_on_copy(Yaml *yaml, const cJSON *value, guint depth)
{
    yaml->spent_bytes += value->string != NULL ? strlen(value->string) : 0;
    gboolean is_allowed = spend(yaml, value->valuestring, depth);
    for (const cJSON *item = value->child; is_allowed && item != NULL; item = item->next)
        is_allowed = spend_on_copy(yaml, item, depth + 1);
    return is_allowed;
}

static cJSON *copy(Yaml *yaml, const cJSON *value, guint depth)
{
    return spend_on_copy(yaml, value, depth) ? cJSON_Duplicate(value, TRUE) : NULL;
}

/* NAN unless @word is a decimal number, which may have underscores: 70_000. */
static double parse_number(const char *word)
{
    if (*word == '_' || word[strspn(word, "0123456789_.eE+-")] != '\0')
        return NAN;
    g_autoptr(GString) digits = g_string_new(word);
    if (digits->len < 100)
        g_string_replace(digits, "_", "", 0);
    char *end = NULL;
    double number = g_ascii_strtod(digits->str, &end);
    return *end == '\0' ? number : NAN;
}

static cJSON *read_scalar(Yaml *yaml)
{
    static const char *const nulls[] = {"", "~", "null", NULL};
    static const char *const flags[] = {"false", "true", "no", "yes", "off", "on", NULL};
    const char *word = (const char *)yaml->event.data.scalar.value;
    if (strlen(word) != yaml->event.data.scalar.length)
        return refuse_at(yaml, yaml->event.start_mark, "this text has a NUL; remove it");
    if (yaml->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE ||
        g_strcmp0((const char *)yaml->event.data.scalar.tag, YAML_STR_TAG) == 0)
        return cJSON_CreateString(word);
    if (sim_find_name(word, nulls) >= 0)
        return cJSON_CreateNull();
    int flag = sim_find_name(word, flags);
    if (flag >= 0)
        return cJSON_CreateBool(flag % 2);
    double number = parse_number(word);
    return isfinite(number) ? cJSON_CreateNumber(number) : cJSON_CreateString(word);
}

static cJSON *read_value(Yaml *yaml, guint depth);

static cJSON *read_list(Yaml *yaml, guint depth)
{
    g_autoptr(cJSON) list = cJSON_CreateArray();
    while (advance(yaml) && yaml->event.type != YAML_SEQUENCE_END_EVENT)
        cJSON_AddItemToArray(list, read_value(yaml, depth + 1));
    return yaml->error == NULL ? g_steal_pointer(&list) : NULL;
}

/* "<<" brings in the members of a mapping, or of several, that are not there already. */
static void merge(cJSON *object, GHashTable *members, cJSON *other)
{
    while (other->child != NULL) {
        g_autoptr(cJSON) item = cJSON_DetachItemViaPointer(other, other->child);
        if (cJSON_IsArray(other)) {
            merge(object, members, item);
        } else if (!g_hash_table_contains(members, item->string)) {
            g_hash_table_insert(members, g_strdup(item->string), item);
            cJSON_AddItemToArray(object, g_steal_pointer(&item));
        }
    }
}

/* Takes over @value. The tools let a later key replace an earlier one, and recipes rely on it. */
static void add_member(Yaml *yaml, cJSON *object, GHashTable *members, const char *key,
                       cJSON *value)
{
    cJSON *earlier = g_hash_table_lookup(members, key);
    if (earlier != NULL && yaml->notes->len < 100 &&
        (earlier->child != NULL || !cJSON_Compare(earlier, value, TRUE)))
        sim_warn(yaml->notes, "%s:%zu: %.100s: given twice, and the later value is used",
                 yaml->origin, yaml->event.start_mark.line + 1, key);
    if (earlier != NULL)
        cJSON_Delete(cJSON_DetachItemViaPointer(object, earlier));
    cJSON_AddItemToObject(object, key, value);
    g_hash_table_insert(members, g_strdup(key), value);
}

static cJSON *read_mapping(Yaml *yaml, guint depth)
{
    g_autoptr(cJSON) object = cJSON_CreateObject();
    g_autoptr(cJSON) merged = cJSON_CreateArray();
    g_autoptr(GHashTable) members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    while (advance(yaml) && yaml->event.type != YAML_MAPPING_END_EVENT) {
        if (yaml->event.type != YAML_SCALAR_EVENT)
            return refuse_at(yaml, yaml->event.start_mark,
                             "a key must be a word; fill in any {{ template }} first");
        g_autofree char *key = g_strdup((const char *)yaml->event.data.scalar.value);
        cJSON *value = advance(yaml) ? read_value(yaml, depth + 1) : NULL;
        if (value != NULL && g_str_equal(key, "<<"))
            cJSON_AddItemToArray(merged, value);
        else if (value != NULL)
            add_member(yaml, object, members, key, value);
    }
    merge(object, members, merged);
    return yaml->error == NULL ? g_steal_pointer(&object) : NULL;
}

static cJSON *read_alias(Yaml *yaml, guint depth)
{
    const cJSON *value = g_hash_table_lookup(yaml->anchors, yaml->event.data.alias.anchor);
    return value != NULL ? copy(yaml, value, depth)
                         : refuse_at(yaml, yaml->event.start_mark,
                                     "this alias has no complete anchor before it; define one, or "
                                     "put the text in quotes");
}

/* The value that begins with the latest event. */
static cJSON *read_value(Yaml *yaml, guint depth)
{
    const yaml_event_t *event = &yaml->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(yaml, depth);
    gboolean is_scalar = event->type == YAML_SCALAR_EVENT;
    gboolean is_list = event->type == YAML_SEQUENCE_START_EVENT;
    if (!spend(yaml, is_scalar ? (const char *)event->data.scalar.value : NULL, depth))
        return NULL;
    g_autofree char *anchor =
        g_strdup((const char *)(is_scalar ? event->data.scalar.anchor
                                : is_list ? event->data.sequence_start.anchor
                                          : event->data.mapping_start.anchor));
    cJSON *value = is_scalar ? read_scalar(yaml)
                   : is_list ? read_list(yaml, depth)
                             : read_mapping(yaml, depth);
    if (value != NULL && anchor != NULL)
        g_hash_table_insert(yaml->anchors, g_steal_pointer(&anchor), copy(yaml, value, depth));
    return value;
}

/* The one document that is not empty. */
static cJSON *read_stream(Yaml *yaml)
{
    g_autoptr(cJSON) root = NULL;
    while (advance(yaml) && yaml->event.type != YAML_STREAM_END_EVENT) {
        if (yaml->event.type != YAML_DOCUMENT_START_EVENT || !advance(yaml))
            continue;
        yaml_mark_t start = yaml->event.start_mark;
        g_autoptr(cJSON) document = read_value(yaml, 0);
        if (document == NULL || cJSON_IsNull(document))
            continue;
        if (!cJSON_IsObject(document))
            return refuse_at(yaml, start, "expected YAML's lines of \"key: value\"");
        if (root != NULL)
            return refuse_at(yaml, start, "a second document; give each its own file");
        root = g_steal_pointer(&document);
    }
    if (root == NULL)
        refuse_at(yaml, yaml->event.start_mark, "it is empty; give lines of \"key: value\"");
    return yaml->error == NULL ? g_steal_pointer(&root) : NULL;
}

cJSON *sim_yaml_parse(const char *text, const char *origin, GPtrArray *notes, GError **error)
{
    g_autoptr(GHashTable) anchors =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)cJSON_Delete);
    Yaml yaml = {.text = text, .origin = origin, .anchors = anchors, .notes = notes};
    yaml_parser_initialize(&yaml.parser);
    yaml_parser_set_input_string(&yaml.parser, (const guchar *)text, strlen(text));
    cJSON *root = read_stream(&yaml);
    yaml_event_delete(&yaml.event);
    yaml_parser_delete(&yaml.parser);
    if (root == NULL)
        g_propagate_error(error, yaml.error);
    return root;
}
