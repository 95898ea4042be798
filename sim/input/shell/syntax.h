/* Parses a script, and hands on its commands as a tree. words.c scans the words, and parse.c the
 * commands. */
#pragma once

#include <glib.h>

typedef struct {
    const char *file;
    guint line;
} SimShellPlace;

/* Sets "file:line: message" as an input error, unless @error is set already. */
void sim_shell_set_error(GError **error, SimShellPlace place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

typedef struct SimShellNode SimShellNode;

typedef enum {
    SIM_PART_TEXT,
    SIM_PART_PARAMETER,   /* ${<prefix><text>[<index>]<operation><first>/<second>} */
    SIM_PART_COMMAND,     /* $(<command>) */
    SIM_PART_ARITHMETIC,  /* $((<first>)) */
    SIM_PART_PLACEHOLDER, /* <NAME>, or a form outside the subset */
} SimShellPartKind;

typedef struct SimShellPart {
    SimShellPartKind kind;
    gboolean is_quoted;
    const char *text, *operation;
    const char *source; /* as it is typed, cut short; for messages */
    SimShellPlace place;
    char prefix;
    struct SimShellPart *index, *first, *second, *next;
    SimShellNode *command;
} SimShellPart;

/* An assignment has a name, and the parts or elements are its value. In a list, [index]=value has
 * an index alone. */
typedef struct SimShellWord {
    SimShellPart *parts, *index;
    const char *name;
    gboolean appends, is_list;
    struct SimShellWord *elements, *next;
} SimShellWord;

typedef struct SimShellRedirect {
    const char *operation; /* such as ">>", or "<<" */
    int descriptor;
    SimShellPart *target; /* a file, or the text of a here-document */
    struct SimShellRedirect *next, *next_pending;
} SimShellRedirect;

typedef enum {
    SIM_NODE_SIMPLE,     /* words */
    SIM_NODE_SUBSHELL,   /* ( first ) */
    SIM_NODE_PIPE,       /* first | second */
    SIM_NODE_TEST,       /* [[ words ]] */
    SIM_NODE_ARITHMETIC, /* (( words )); the last whose failure ends a script under `set -e` */
    SIM_NODE_GROUP,      /* { first; } */
    SIM_NODE_BACKGROUND, /* first & */
    SIM_NODE_AND_OR,     /* first && second, or first || third */
    SIM_NODE_NOT,        /* ! first */
    SIM_NODE_IF,         /* if first; then second; else third; fi */
    SIM_NODE_WHILE,      /* while first; do second; done, with third after each pass */
    SIM_NODE_FOR,        /* for name in words; do second; done */
    SIM_NODE_CASE,       /* case words in first esac */
    SIM_NODE_CASE_ITEM,  /* words) first name, where name is ";;", ";&" or ";;&" */
    SIM_NODE_FUNCTION,   /* name() first */
} SimShellNodeKind;

struct SimShellNode {
    SimShellNodeKind kind;
    SimShellPlace place;
    const char *name;
    gboolean is_continued; /* over several lines */
    SimShellWord *words;
    SimShellRedirect *redirects;
    SimShellNode *first, *second, *third, *next;
};

typedef struct {
    GPtrArray *arena; /* frees the tree, with g_free() */
    const char *at;
    const char *counted; /* how far place.line has come; NULL keeps it as it is */
    SimShellPlace place;
    gboolean is_pasted; /* it has no #! line */
    guint depth;
    SimShellRedirect *pending; /* here-documents that start on the next line */
    guint program_line;        /* the first with a command that names a Python file */
    guint blank_after_backslash_line;
    GError **error; /* after which the text seems to have ended */
} SimShellParser;

/* The commands of the next line, or NULL at the end. */
SimShellNode *sim_shell_parse_line(SimShellParser *parser);

/* Commands up to the end of the text, or to a word or bracket that closes them. */
SimShellNode *sim_shell_parse_list(SimShellParser *parser);

/* Whether @word starts with export, local or the like. */
gboolean sim_shell_declares(const SimShellWord *word);

/* The rest is what the two files share. */
gpointer sim_shell_allocate(SimShellParser *parser, gsize size_bytes);
char *sim_shell_copy(SimShellParser *parser, const char *text, gsize length);
SimShellPlace sim_shell_place(SimShellParser *parser);

/* Refuses, and skips the rest of the text. */
#define sim_shell_reject(parser, ...)                                                              \
    (sim_shell_set_error((parser)->error, __VA_ARGS__), (parser)->at += strlen((parser)->at))

/* Counts one level of nesting, which the caller takes back, and rejects too many. */
void sim_shell_descend(SimShellParser *parser);

gsize sim_shell_name_length(const char *text);

/* The length of the <NAME> at @text, or 0. */
gsize sim_shell_placeholder_length(const char *text);

/* Passes blanks, continuations and a comment. */
void sim_shell_skip_blanks(SimShellParser *parser);

/* Passes newlines too, and reads the here-documents that follow them. */
void sim_shell_skip_lines(SimShellParser *parser);

SimShellPart *sim_shell_text_part(SimShellParser *parser, const char *text, gsize length);

/* The text up to an unquoted character of @stops, or NULL if there is none. */
SimShellPart *sim_shell_scan(SimShellParser *parser, const char *stops, gboolean is_quoted);
SimShellPart *sim_shell_scan_word(SimShellParser *parser);

/* The inside of the ((...)) at the parser, or NULL if it is no such thing. */
const char *sim_shell_take_arithmetic(SimShellParser *parser);

/* @text with only its expansions and backslashes read, as in a here-document. */
SimShellPart *sim_shell_scan_text(SimShellParser *parser, const char *text);
