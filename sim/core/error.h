/* Errors and notes. The library reports; only the program prints or exits. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define SIM_ERROR (sim_error_quark())

typedef enum {
    SIM_ERROR_INPUT,  /* the user can mend it: exit status 2 */
    SIM_ERROR_FAILED, /* anything else: exit status 1 */
} SimErrorCode;

GQuark sim_error_quark(void);

/* Both set @error and yield FALSE. */
#define sim_refuse(error, ...) (g_set_error(error, SIM_ERROR, SIM_ERROR_INPUT, __VA_ARGS__), FALSE)
#define sim_fail(error, ...) (g_set_error(error, SIM_ERROR, SIM_ERROR_FAILED, __VA_ARGS__), FALSE)

/* Adds a remark to @notes, once. */
void sim_note(GPtrArray *notes, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same for whatever may change the step or the verdict on memory. @format is a literal. */
#define SIM_WARNING "warning: "
#define sim_warn(notes, ...) sim_note(notes, SIM_WARNING __VA_ARGS__)

/* The index of @word, in any letter case, among the NULL-terminated @names; -1 if it is not there
 * or is NULL. */
int sim_find_name(const char *word, const char *const *names);

/* The entry of the NULL-terminated @names that @word is probably a misspelling of, or NULL. */
const char *sim_closest_name(const char *word, const char *const *names);

/* A stricter test, for files in which most keys are unknown and harmless. */
gboolean sim_is_misspelling(const char *word, const char *name);

/* "did you mean b? The choices are a, b, c". The caller frees it. */
char *sim_describe_choices(const char *word, const char *const *names);

G_END_DECLS
