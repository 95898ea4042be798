/* Reads and writes the records of a Chakra file. Each is a varint length and a protobuf message. */
#pragma once

#include "chakra.pb-c.h"
#include "core/collective.h"
#include "core/io/output.h"
#include "trace/input.h"

/* What PyTorch calls the node that lists a rank's process groups. */
#define SIM_CHAKRA_GROUPS_NODE "## process_group:init ##"

/* A value of comm_type. */
typedef struct {
    const char *name;
    SimCollective collective; /* what it is timed as */
    gboolean gathers;         /* comm_size, a member's input, is a share of the whole */
    gboolean is_exact;        /* that is no approximation */
} SimChakraCollective;

enum { SIM_CHAKRA_BARRIER = 9, SIM_N_CHAKRA_COLLECTIVES };
extern const SimChakraCollective sim_chakra_collectives[SIM_N_CHAKRA_COLLECTIVES];

void sim_chakra_write_record(SimOutput *output, const ProtobufCMessage *message);

/* Whether the bytes begin with a header. */
gboolean sim_chakra_recognises(const char *head, gsize size_bytes);

/* Reads the next record, which is number @index of the open file: an Et__Header for 0, and else an
 * Et__Node. The caller frees *@message, which stays NULL at the end of the file. */
gboolean sim_chakra_read_record(SimTraceInput *input, gsize index, ProtobufCMessage **message,
                                GError **error);

/* Whichever type of number or flag it has; NaN for any other value. */
double sim_chakra_number(const Et__Attribute *attribute);

/* NULL unless it is a string. */
const char *sim_chakra_text(const Et__Attribute *attribute);
