#include "trace/chakra/records.h"

#include <math.h>

#include "core/error.h"

enum { MAX_RECORD_BYTES = 64 << 20, MAX_LENGTH_BYTES = 4 };
enum { RECORDS_PER_CHECK = 1 << 12, LARGE_RECORD_BYTES = 1 << 14 };

/* A gather moves as much into its root as an all-gather does, and a scatter as much out of it as a
 * reduce-scatter. */
const SimChakraCollective sim_chakra_collectives[] = {
    {"all_reduce", SIM_ALL_REDUCE, .is_exact = TRUE},
    {"reduce", SIM_REDUCE, .is_exact = TRUE},
    {"all_gather", SIM_ALL_GATHER, .gathers = TRUE, .is_exact = TRUE},
    {"gather", SIM_ALL_GATHER, .gathers = TRUE},
    {"scatter", SIM_REDUCE_SCATTER, .is_exact = FALSE},
    {"broadcast", SIM_BROADCAST, .is_exact = TRUE},
    {"all_to_all", SIM_ALL_TO_ALL, .is_exact = TRUE},
    {"reduce_scatter", SIM_REDUCE_SCATTER, .is_exact = TRUE},
    {"reduce_scatter_block", SIM_REDUCE_SCATTER, .is_exact = TRUE},
    [SIM_CHAKRA_BARRIER] = {"barrier", SIM_ALL_REDUCE, .is_exact = FALSE},
};

void sim_chakra_write_record(SimOutput *output, const ProtobufCMessage *message)
{
    enum { MAX_VARINT_BYTES = 10 };
    gsize size_bytes = protobuf_c_message_get_packed_size(message);
    g_autofree guint8 *record = g_malloc(MAX_VARINT_BYTES + size_bytes);
    guint8 *end = record;
    gsize rest = size_bytes;
    for (; rest >= 0x80; rest >>= 7)
        *end++ = (guint8)(rest | 0x80);
    *end++ = (guint8)rest;
    end += protobuf_c_message_pack(message, end);
    sim_output_write(output, (const char *)record, (gsize)(end - record));
}

/* Adds byte number @index of a varint to @length. Returns whether it was the last. */
static gboolean add_length_byte(gsize *length, guint index, guint8 byte)
{
    *length |= (gsize)(byte & 0x7f) << (7 * index);
    return byte < 0x80;
}

static gboolean is_header(const guint8 *record, gsize size_bytes)
{
    Et__Header *header = et__header__unpack(NULL, size_bytes, record);
    if (header == NULL)
        return FALSE;
    gboolean is_plain = header->base.n_unknown_fields == 0;
    et__header__free_unpacked(header, NULL);
    return is_plain;
}

/* A line break is also the tag of a version, so text can pass for a header. */
static gboolean is_binary(const guint8 *bytes, gsize size_bytes)
{
    for (gsize i = 0; i < size_bytes; i++) {
        if (bytes[i] < ' ' && !g_ascii_isspace(bytes[i]))
            return TRUE;
    }
    return FALSE;
}

/* There is no magic number. A header that is empty, or longer than @head, is judged by the tag
 * that comes next: a node's id, name or type, or a header's version or attribute. */
gboolean sim_chakra_recognises(const char *head, gsize size_bytes)
{
    const guint8 *bytes = (const guint8 *)head;
    gsize length = 0;
    guint at = 0;
    for (gboolean is_last = FALSE; !is_last; at++) {
        if (at == MAX_LENGTH_BYTES || at + 1 >= size_bytes)
            return FALSE;
        is_last = add_length_byte(&length, at, bytes[at]);
    }
    if (length == 0) {
        guint tag_at = at + (bytes[at] < 0x80 ? 1 : 2);
        return tag_at < size_bytes &&
               (bytes[tag_at] == 0x08 || bytes[tag_at] == 0x12 || bytes[tag_at] == 0x18);
    }
    if (!is_binary(bytes, MIN(size_bytes, 64)))
        return FALSE;
    return at + length <= size_bytes ? is_header(bytes + at, length)
                                     : bytes[at] == 0x0a || bytes[at] == 0x12;
}

static gboolean refuse_record(const SimTraceInput *input, gsize index, GError **error)
{
    int outcome = sim_trace_input_status(input);
    gboolean is_cut = outcome == Z_BUF_ERROR || (outcome == Z_OK && gzeof(input->file));
    return sim_refuse(error, "%s: the Chakra trace is %s in record %zu; copy or write it again",
                      input->path, is_cut ? "cut short" : "damaged", index + 1);
}

gboolean sim_chakra_read_record(SimTraceInput *input, gsize index, ProtobufCMessage **message,
                                GError **error)
{
    gsize length = 0;
    gboolean is_last = FALSE;
    for (guint i = 0; !is_last; i++) {
        int byte = gzgetc(input->file);
        if (byte < 0 && i == 0 && sim_trace_input_status(input) == Z_OK)
            return sim_trace_input_check(input, error);
        if (byte < 0 || i == MAX_LENGTH_BYTES)
            return refuse_record(input, index, error);
        is_last = add_length_byte(&length, i, (guint8)byte);
    }
    if (length > MAX_RECORD_BYTES)
        return refuse_record(input, index, error);
    if ((index % RECORDS_PER_CHECK == 0 || length >= LARGE_RECORD_BYTES) &&
        !sim_trace_input_check(input, error))
        return FALSE;
    g_autofree guint8 *record = g_malloc(length + 1);
    if (gzread(input->file, record, (guint)length) == (int)length)
        *message = protobuf_c_message_unpack(
            index == 0 ? &et__header__descriptor : &et__node__descriptor, NULL, length, record);
    return *message != NULL || refuse_record(input, index, error);
}

double sim_chakra_number(const Et__Attribute *attribute)
{
    switch (attribute->value_case) {
    case ET__ATTRIBUTE__VALUE_F64:
        return attribute->f64;
    case ET__ATTRIBUTE__VALUE_F32:
        return attribute->f32;
    case ET__ATTRIBUTE__VALUE_I32:
    case ET__ATTRIBUTE__VALUE_S32:
    case ET__ATTRIBUTE__VALUE_FIXED_S32:
        return attribute->i32;
    case ET__ATTRIBUTE__VALUE_I64:
    case ET__ATTRIBUTE__VALUE_S64:
    case ET__ATTRIBUTE__VALUE_FIXED_S64:
        return (double)attribute->i64;
    case ET__ATTRIBUTE__VALUE_U32:
    case ET__ATTRIBUTE__VALUE_FIXED_U32:
        return attribute->u32;
    case ET__ATTRIBUTE__VALUE_U64:
    case ET__ATTRIBUTE__VALUE_FIXED_U64:
        return (double)attribute->u64;
    case ET__ATTRIBUTE__VALUE_FLAG:
        return attribute->flag;
    default:
        return NAN;
    }
}

const char *sim_chakra_text(const Et__Attribute *attribute)
{
    return attribute->value_case == ET__ATTRIBUTE__VALUE_TEXT ? attribute->text : NULL;
}
