#include "chakra_files.h"

#include <glib/gstdio.h>

static void put_varint(GString *out, guint64 value)
{
    for (; value >= 0x80; value >>= 7)
        g_string_append_c(out, (char)(value | 0x80));
    g_string_append_c(out, (char)value);
}

static void put_number(GString *out, guint field, guint64 value)
{
    put_varint(out, field << 3);
    put_varint(out, value);
}

/* Field 0 stands for a record, which has no tag. */
static void put_bytes(GString *out, guint field, const char *bytes, gsize length)
{
    if (field > 0)
        put_varint(out, field << 3 | 2);
    put_varint(out, length);
    g_string_append_len(out, bytes, (gssize)length);
}

static void put_text(GString *out, guint field, const char *text)
{
    put_bytes(out, field, text, strlen(text));
}

static void put_ids(GString *out, guint field, const char *list)
{
    g_autoptr(GString) packed = g_string_new("");
    g_auto(GStrv) ids = g_strsplit(list, ",", -1);
    for (char **id = ids; *id != NULL; id++)
        put_varint(packed, g_ascii_strtoull(*id, NULL, 10));
    put_bytes(out, field, packed->str, packed->len);
}

/* The types are those that Chakra's own generators use: string, bool, int32 or int64. */
static void put_attribute(GString *out, guint field, const char *name, const char *value)
{
    g_autoptr(GString) attribute = g_string_new("");
    put_text(attribute, 1, name);
    guint type = g_str_has_prefix(name, "is_")                                    ? 27
                 : g_str_equal(name, "comm_src") || g_str_equal(name, "comm_dst") ? 7
                                                                                  : 9;
    if (g_str_equal(name, "pg_name"))
        put_text(attribute, 29, value);
    else
        put_number(attribute, type, (guint64)(gint64)g_ascii_strtod(value, NULL));
    put_bytes(out, field, attribute->str, attribute->len);
}

static void put_groups(GString *node, const char *json)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(json), "'", '"');
    g_autofree char *values = g_strdup_printf("['%s']", quoted);
    g_autoptr(GString) inputs = g_string_new("");
    put_text(inputs, 1, values);
    put_text(node, 2, "## process_group:init ##");
    put_bytes(node, 8, inputs->str, inputs->len);
}

static void put_word(GString *node, const char *word, guint attribute_field)
{
    g_auto(GStrv) halves = g_strsplit(word, "=", 2);
    if (g_str_equal(halves[0], "us"))
        put_number(node, 7, g_ascii_strtoull(halves[1], NULL, 10));
    else if (g_str_equal(halves[0], "after") || g_str_equal(halves[0], "control"))
        put_ids(node, *word == 'a' ? 5 : 4, halves[1]);
    else if (g_str_equal(halves[0], "groups"))
        put_groups(node, halves[1]);
    else
        put_attribute(node, attribute_field, halves[0], halves[1]);
}

static void put_node(GString *file, GString *header, const char *text)
{
    static const char *const types[] = {"header", "meta", "load", "store",  "compute",
                                        "send",   "recv", "coll", "unknown"};
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    guint type = 0;
    while (!g_str_equal(types[type], words[1]))
        type++;
    g_autoptr(GString) node = g_string_new("");
    if (!g_str_equal(words[0], "0"))
        put_number(node, 1, g_ascii_strtoull(words[0], NULL, 10));
    put_text(node, 2, words[1]);
    put_number(node, 3, type);
    for (char **word = words + 2; *word != NULL; word++)
        put_word(type > 0 ? node : header, *word, type > 0 ? 10 : 2);
    if (type > 0)
        put_bytes(file, 0, node->str, node->len);
}

static void write_rank(const char *path, const char *text)
{
    g_autoptr(GString) header = g_string_new("");
    g_autoptr(GString) records = g_string_new("");
    put_text(header, 1, "0.0.4");
    g_auto(GStrv) nodes = g_strsplit(text, ";", -1);
    for (char **node = nodes; *node != NULL; node++)
        put_node(records, header, g_strstrip(*node));

    g_autoptr(GString) file = g_string_new("");
    put_bytes(file, 0, header->str, header->len);
    g_string_append_len(file, records->str, (gssize)records->len);
    ck_assert(g_file_set_contents_full(path, file->str, (gssize)file->len, 0, 0666, NULL));
}

void write_chakra(const char *prefix, const char *ranks)
{
    g_auto(GStrv) texts = g_strsplit(ranks, "|", -1);
    guint n_ranks = g_strv_length(texts);
    for (guint rank = 0; rank < MAX(n_ranks, 64); rank++) {
        g_autofree char *path = g_strdup_printf("%s.%u.et", prefix, rank);
        g_unlink(path);
        if (rank < n_ranks && !g_str_equal(g_strstrip(texts[rank]), "-"))
            write_rank(path, texts[rank]);
    }
}
