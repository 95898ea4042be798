/* What the readers of other programs' settings share. A format's keys are first gathered from all
 * sources under their own names, and translated once the rest of the workload is known. */
#pragma once

#include "core/job/settings.h"

typedef enum {
    SIM_THEIR_COUNT,  /* a whole number */
    SIM_THEIR_NUMBER, /* any number */
    SIM_THEIR_FLAG,
    SIM_THEIR_WORD, /* text, or whatever the format's code makes of it */
} SimTheirType;

/* A key that is modelled. */
typedef struct {
    const char *name; /* NULL ends a table */
    SimTheirType type;
    const char *ours; /* the workload key that it decides, or NULL */

    /* NULL to copy the value, "" if the format's code translates it, or else words such as
     * "p2p=ring". "auto=" asks for nothing, and "lamb=~adam" is noted as an approximation.
     * "kto=!" is refused. A count that is not among them is copied. */
    const char *values;
    const char *needs;    /* without which it has no effect, as sim_their_holds() takes it */
    const char *new_name; /* if it is deprecated */
} SimTheirKey;

#define THEIRS(name, type, key) name, SIM_THEIR_##type, .ours = key

/* How a value of ours is written in their file, where no row of the keys says it. */
typedef struct {
    const char *ours;   /* keys, as patterns; NULL ends a table */
    const char *values; /* likewise */
    const char *theirs; /* "key=value" between spaces, with % for our value; NULL if it cannot be */
    const char *needs;  /* as sim_their_holds() takes it, or NULL */
} SimEditRule;

typedef struct SimReader SimReader;
typedef struct SimFormat SimFormat;

/* The lists are glob patterns between spaces. */
struct SimFormat {
    const char *name;       /* for messages */
    const char *own_keys;   /* dotted JSON keys that give the format away */
    const char *alien_keys; /* and those that rule it out */
    const SimFormat *base;  /* has the keys that this one does not know; may be NULL */
    gboolean is_optional;   /* for a base: its keys count only if another key turns them on */
    gboolean is_recipe;     /* its files may have a section called model, and $ in their words */
    const SimTheirKey *keys;
    const char *no_effect;  /* change neither time nor memory */
    const char *unmodelled; /* noted unless false, 0, empty, or a harmless value: "key=a|b" */
    const char *refused;    /* likewise, but they describe a job of another kind */
    gboolean has_auto;      /* whether "auto" leaves a value to others */
    const char *online;     /* "key=PPO": the keys of online reinforcement learning */
    const char *defaults;   /* "key=value": what the program takes where its file is silent */
    const SimEditRule *edits;

    void (*prepare)(SimReader *reader);   /* before its file's keys are checked; may be NULL */
    void (*translate)(SimReader *reader); /* calls sim_format_map(), and does the rest */
    void (*finish)(SimReader *reader);    /* once dp is known; may be NULL */
};

struct SimReader {
    const SimFormat *format;
    SimSettings *theirs;    /* its origin and turn are those of the format's last file */
    gboolean has_file;      /* FALSE if its keys came only from workloads and --set */
    gboolean sets_defaults; /* FALSE if a later format in the table has a file too */
    gboolean skips_model;
    SimReader *deepspeed; /* takes the DeepSpeed file that this format's file names */

    SimSettings *ours;
    SimSettings *missing; /* under our keys, what to tell the user about each */
    GPtrArray *notes;
    GError *error; /* the first refusal; a reader goes on after it, to no effect */
};

extern const SimFormat sim_format_megatron, sim_format_paddlenlp, sim_format_deepspeed;

/* Their values, checked by type. One that is absent or "auto" gives NULL or the fallback. */
const SimSetting *sim_their(const SimReader *reader, const char *name);
gint64 sim_their_count(const SimReader *reader, const char *name, gint64 fallback);
double sim_their_number(const SimReader *reader, const char *name, double fallback);
gboolean sim_their_flag(const SimReader *reader, const char *name);
const char *sim_their_word(const SimReader *reader, const char *name, const char *fallback);
gboolean sim_their_is_auto(const SimReader *reader, const char *name);

/* Any value as a bare word in lower case, interned; "" if it is absent or "auto". */
const char *sim_their_spelling(const SimReader *reader, const char *name);

/* Whether a file, and no default, gives @name a value. */
gboolean sim_their_is_given(const SimReader *reader, const char *name);

/* @condition is the name of a flag, or "name=pattern|pattern". */
gboolean sim_their_holds(const SimReader *reader, const char *condition);

/* Whether @name is there without a value, as when it was a shell variable that is not set. */
gboolean sim_their_lacks_value(const SimReader *reader, const char *name);

/* Our values so far. A count that is absent gives its default, or 0; a word gives "". */
gint64 sim_our_count(SimReader *reader, const char *key);
const char *sim_our_word(const SimReader *reader, const char *key);
gboolean sim_our_flag(const SimReader *reader, const char *key);

/* Sets our @key on behalf of their key @name, unless a later source has set it. If they have no
 * such key, the value speaks for the file. Their default becomes a default of ours. Text is as
 * typed after --set. */
void sim_reader_put(SimReader *reader, const char *name, const char *key, const char *text);
void sim_reader_put_count(SimReader *reader, const char *name, const char *key, gint64 count);
void sim_reader_put_value(SimReader *reader, const char *name, const char *key, const cJSON *value);

/* Gives @key their default, unless any source has set it. Returns whether it did. */
gboolean sim_reader_default(SimReader *reader, const char *key, const char *text);
gboolean sim_reader_default_count(SimReader *reader, const char *key, gint64 count);

/* Reports @key as missing, with @hint, unless some source has set it. */
void sim_reader_require(SimReader *reader, const char *key, const char *hint);

typedef enum { SIM_REPORT_NOTE, SIM_REPORT_WARNING, SIM_REPORT_REFUSAL } SimReportKind;

/* Gives "file: @name: message". */
void sim_reader_report(SimReader *reader, SimReportKind kind, const char *name, const char *format,
                       ...) G_GNUC_PRINTF(4, 5);
#define sim_reader_note(reader, ...) sim_reader_report(reader, SIM_REPORT_NOTE, __VA_ARGS__)
#define sim_reader_warn(reader, ...) sim_reader_report(reader, SIM_REPORT_WARNING, __VA_ARGS__)
#define sim_reader_refuse(reader, ...) sim_reader_report(reader, SIM_REPORT_REFUSAL, __VA_ARGS__)
