#include "replay/check/payload.h"

#include <stdlib.h>

#include "replay/check/numbers.h"

enum { CHUNK_ELEMENTS = 1 << 18 };

int64_t sim_collective_part_bytes(SimCollective collective, int64_t size_bytes, int n_members)
{
    return collective == SIM_ALL_GATHER || collective == SIM_REDUCE_SCATTER ? size_bytes / n_members
                                                                            : size_bytes;
}

bool sim_collective_works_in_place(SimCollective collective)
{
    return collective != SIM_ALL_TO_ALL && collective != SIM_SENDRECV;
}

int64_t sim_collective_payload_bytes(SimCollective collective, int64_t size_bytes, SimDtype dtype,
                                     int n_members)
{
    bool divides = collective == SIM_ALL_GATHER || collective == SIM_REDUCE_SCATTER ||
                   collective == SIM_ALL_TO_ALL;
    return size_bytes - size_bytes % (sim_dtype_bytes(dtype) * (divides ? n_members : 1));
}

SimPayload sim_collective_payload(SimCollective collective, SimPayload sizes, int index,
                                  int n_members, void *whole, void *other)
{
    int64_t part_bytes = sim_collective_part_bytes(collective, sizes.size_bytes, n_members);
    if (other == NULL)
        other = (char *)whole + (part_bytes < sizes.size_bytes ? index * part_bytes : 0);
    sizes.send = collective == SIM_ALL_GATHER ? other : whole;
    sizes.receive = collective == SIM_ALL_GATHER ? whole : other;
    return sizes;
}

static int64_t aligned_size_bytes(const SimPayloadCase *message)
{
    return (message->size_bytes + 255) / 256 * 256;
}

int64_t sim_payload_space_bytes(const SimPayloadCase *message)
{
    if (message->is_transfer || message->is_in_place)
        return message->size_bytes;
    return aligned_size_bytes(message) +
           sim_collective_part_bytes(message->collective, message->size_bytes, message->n_members);
}

static bool sums(const SimPayloadCase *message)
{
    return !message->is_transfer &&
           (message->collective == SIM_ALL_REDUCE || message->collective == SIM_REDUCE_SCATTER ||
            message->collective == SIM_REDUCE);
}

/* Whole numbers up to 16 are exact in every type. In a sum, two members contribute to each
 * element, in turn, so that it stays that small in a group of any size. */
static double sent_value(const SimPayloadCase *message, int64_t member, int64_t element)
{
    if (!sums(message))
        return (double)(1 + (element + 5 * member) % 13);
    int64_t n = message->n_members;
    return (double)((element % n == member ? 1 + element % 7 : 0) +
                    ((element + 1) % n == member ? 1 + element % 5 : 0));
}

static double expected_value(const SimPayloadCase *message, int64_t element)
{
    int64_t part = message->size_bytes / sim_dtype_bytes(message->dtype) / message->n_members;
    if (message->is_transfer || message->collective == SIM_BROADCAST)
        return sent_value(message, 0, element);
    if (message->collective == SIM_SENDRECV)
        return sent_value(message, (message->index + message->n_members - 1) % message->n_members,
                          element);
    if (message->collective == SIM_ALL_GATHER)
        return sent_value(message, element / part, element % part);
    if (message->collective == SIM_ALL_TO_ALL)
        return sent_value(message, element / part, message->index * part + element % part);
    element += message->collective == SIM_REDUCE_SCATTER ? message->index * part : 0;
    return (double)(2 + element % 7 + element % 5);
}

/* Writes what this member sends, or zeros. */
static void fill(const SimPayloadCase *message, void *data, int64_t size_bytes, bool is_blank,
                 double *chunk)
{
    int64_t count = size_bytes / sim_dtype_bytes(message->dtype);
    for (int64_t first = 0; data != NULL && first < count; first += CHUNK_ELEMENTS) {
        int64_t n_here = count - first < CHUNK_ELEMENTS ? count - first : CHUNK_ELEMENTS;
        for (int64_t i = 0; i < n_here; i++)
            chunk[i] = is_blank ? 0 : sent_value(message, message->index, first + i);
        sim_array_write((SimArray){data, message->dtype}, first, n_here, chunk);
    }
}

static int64_t find_wrong(const SimPayloadCase *message, void *data, int64_t size_bytes,
                          double *chunk)
{
    int64_t count = size_bytes / sim_dtype_bytes(message->dtype);
    for (int64_t first = 0; data != NULL && first < count; first += CHUNK_ELEMENTS) {
        int64_t n_here = count - first < CHUNK_ELEMENTS ? count - first : CHUNK_ELEMENTS;
        sim_array_read((SimArray){data, message->dtype}, first, n_here, chunk);
        for (int64_t i = 0; i < n_here; i++) {
            if (chunk[i] != expected_value(message, first + i))
                return first + i;
        }
    }
    return -1;
}

int64_t sim_check_payload(const SimPayloadCase *message, unsigned stream, void *space)
{
    SimPayload payload = {message->group, .size_bytes = message->size_bytes,
                          .dtype = message->dtype};
    int64_t sent_bytes = message->size_bytes;
    int64_t received_bytes = message->size_bytes;
    if (message->is_transfer) {
        *(message->index == 0 ? &payload.send : &payload.receive) = space;
    } else {
        void *other = message->is_in_place ? NULL : (char *)space + aligned_size_bytes(message);
        payload = sim_collective_payload(message->collective, payload, message->index,
                                         message->n_members, space, other);
        *(message->collective == SIM_ALL_GATHER ? &sent_bytes : &received_bytes) =
            sim_collective_part_bytes(message->collective, message->size_bytes, message->n_members);
    }

    double *chunk = sim_host_allocate(CHUNK_ELEMENTS, sizeof *chunk);
    fill(message, payload.receive, received_bytes, true, chunk);
    fill(message, payload.send, sent_bytes, false, chunk);
    if (message->is_transfer)
        sim_backend_transfer(stream, &payload, 1);
    else
        sim_backend_collective(stream, message->collective, &payload);
    sim_backend_record(stream, 0);
    sim_backend_synchronize(0);
    bool has_result =
        message->is_transfer || message->collective != SIM_REDUCE || message->index == 0;
    int64_t wrong = has_result ? find_wrong(message, payload.receive, received_bytes, chunk) : -1;
    free(chunk);
    return wrong;
}
