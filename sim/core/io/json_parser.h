/* Builds cJSON values from the tokens that YAJL reads. The text may arrive in pieces, and a
 * listener sees each value as soon as it is complete. */
#pragma once

#include <yajl/yajl_parse.h>

#include "core/io/json.h"

enum { SIM_JSON_MAX_DEPTH = 64 };

typedef struct SimJsonParser SimJsonParser;

struct SimJsonParser {
    /* Called after each token, with the value that it completes or NULL. FALSE stops the parser. */
    gboolean (*listen)(SimJsonParser *parser, cJSON *complete);
    gpointer data;

    yajl_handle yajl; /* give the text to this */
    cJSON *root;
    cJSON *open[SIM_JSON_MAX_DEPTH]; /* the unclosed lists and objects, from the root down */
    guint depth;                     /* their number */
    char *key;                       /* whose value comes next, or NULL */
    gboolean is_too_deep;
};

/* @parser is zeroed but for its listener and data, and must stay where it is. */
void sim_json_parser_start(SimJsonParser *parser);
void sim_json_parser_clear(SimJsonParser *parser);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SimJsonParser, sim_json_parser_clear)

/* The innermost unclosed list or object, or NULL. */
static inline cJSON *sim_json_parser_parent(const SimJsonParser *parser)
{
    return parser->depth > 0 ? parser->open[parser->depth - 1] : NULL;
}
