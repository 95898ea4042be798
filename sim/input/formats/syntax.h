/* Tells YAML and TOML from other text, and hands on their contents as JSON values. */
#pragma once

#include "core/io/json.h"

G_BEGIN_DECLS

typedef enum { SIM_SYNTAX_OTHER, SIM_SYNTAX_YAML, SIM_SYNTAX_TOML } SimSyntax;

/* By the ending of @path, or else by the first line of @text that is not a comment. */
SimSyntax sim_syntax_of(const char *text, const char *path);

/* Both give one object. Errors name @origin, the line and the column. */
cJSON *sim_yaml_parse(const char *text, const char *origin, GPtrArray *notes, GError **error);
cJSON *sim_toml_parse(const char *text, const char *origin, GError **error);

/* An object whose keys can become settings. SIM_SYNTAX_OTHER is read as JSON. */
cJSON *sim_syntax_parse(SimSyntax syntax, const char *text, const char *origin, GPtrArray *notes,
                        GError **error);

G_END_DECLS
