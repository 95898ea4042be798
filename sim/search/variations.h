/* The keys that --vary names, and the points of their product. */
#pragma once

#include "input/sources.h"

enum { SIM_MAX_POINTS = 100000 };

typedef struct {
    char *key;
    GPtrArray *values; /* as typed after --set */
} SimVariation;

/* Reads a NULL-terminated list of KEY=A,B,C, or NULL for none. A value may be JSON, or a range:
 * 1..4, 8..64:8 (in steps) or 1..1024:x2 (by a factor). Returns an array of SimVariation. */
GPtrArray *sim_variations_parse(char *const *texts, GError **error);

guint sim_variations_count_points(const GPtrArray *variations);
const char *sim_variations_key(const GPtrArray *variations, guint which);

/* The value of variation @which at @point. The last one changes fastest. */
const char *sim_variations_value(const GPtrArray *variations, guint which, guint point);

/* The assignments @given, which may be NULL, and then a KEY=VALUE for each variation. The caller
 * frees them. */
GStrv sim_variations_assign(const GPtrArray *variations, guint point, char *const *given);

/* The values of @point as an object. The caller frees it. */
cJSON *sim_variations_describe(const GPtrArray *variations, guint point);

/* Whether @assignment, as after --set, is for @key itself. */
gboolean sim_assigns_key(const char *assignment, const char *key);
