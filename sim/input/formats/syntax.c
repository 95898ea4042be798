#include "input/formats/syntax.h"

#include "core/io/json_reader.h"

/* Passes blank lines, comments and a Markdown fence. */
#define FIRST_LINE "\\A(?:\\s++|(?:#(?!!)|```).*+)*+"

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_CASELESS,
                                0);
}

SimSyntax sim_syntax_of(const char *text, const char *path)
{
    if (matches("\\.toml(\\.gz)?$", path) ||
        matches(FIRST_LINE "\\[[a-z_][\\w.]*\\] *(#.*)?\\n(?:\\s++|#.*+)*+[\\w.]+ *=", text))
        return SIM_SYNTAX_TOML;
    /* A list of flags may be kept in YAML, and the reader of scripts finds them there. */
    if (matches("^[ \\t]*+(- +)?[\"']?--[a-z]", text))
        return SIM_SYNTAX_OTHER;
    if (matches("\\.ya?ml(\\.gz)?$", path))
        return SIM_SYNTAX_YAML;
    /* A log may begin as YAML does, and go on to a command or a table of arguments. */
    gboolean is_yaml = matches(FIRST_LINE "(---$|%YAML|[a-z_$][\\w.]*+:\\s)", text) &&
                       !matches("^[^#\\n]* (--[a-z]|arguments --)", text);
    return is_yaml ? SIM_SYNTAX_YAML : SIM_SYNTAX_OTHER;
}

/* Text from a web page has fences and no-break spaces. Lines keep their numbers. */
static char *remove_markup(const char *text)
{
    g_autoptr(GRegex) markup =
        g_regex_new("^```.*|\\xc2\\xa0", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(markup, text, -1, 0, " ", 0, NULL);
}

cJSON *sim_syntax_parse(SimSyntax syntax, const char *text, const char *origin, GPtrArray *notes,
                        GError **error)
{
    if (syntax == SIM_SYNTAX_OTHER)
        return sim_json_parse_object(text, origin, error);
    g_autofree char *plain = remove_markup(text);
    g_autoptr(cJSON) root = syntax == SIM_SYNTAX_YAML ? sim_yaml_parse(plain, origin, notes, error)
                                                      : sim_toml_parse(plain, origin, error);
    return root != NULL && sim_json_check_object(root, origin, error) ? g_steal_pointer(&root)
                                                                      : NULL;
}
