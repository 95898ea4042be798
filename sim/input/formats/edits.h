/* Runs the tables of other programs' keys backwards, so that advice can be given in the terms of
 * the user's own files. */
#pragma once

#include "core/job/settings.h"

/* Stands for a key in the rules of edits: the type in which 4-bit weights are packed. */
#define SIM_QUANTIZED_STORAGE "quantization.storage"

typedef struct {
    char *file;
    char *key;    /* dotted where the file nests it */
    char *value;  /* a bare word or a number */
    char *others; /* "key: value, key: value" that must be written with it, or NULL */
    const char *format, *assignments; /* interned: "key=value" for all of those, between spaces */
} SimTheirEdit;

/* What to write to give our @key the @value, which is spelled as after --set. NULL if the job of
 * @settings has no other program's file, or that program has no such setting. */
SimTheirEdit *sim_their_edit_find(const SimSettings *settings, const char *key, const char *value);

void sim_their_edit_free(SimTheirEdit *edit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimTheirEdit, sim_their_edit_free)

/* One value to write. The texts are interned. */
typedef struct {
    const char *format, *file; /* both NULL for what goes after --set */
    const char *key, *value;   /* "null" removes the key */
} SimEdit;

/* What sim_their_edit_find() gives, as SimEdit, without what the file says already; or NULL. */
GArray *sim_list_their_edits(const SimSettings *settings, const char *key, const char *value);

/* How to take back the key of another program that set our @key, as in "write flash_attention:
 * false". NULL if none did. The caller frees it. */
char *sim_describe_undoing(const SimSettings *settings, const char *key);

/* The value as the file's reader would have it. The caller frees it. */
cJSON *sim_edit_value(const SimEdit *edit);
