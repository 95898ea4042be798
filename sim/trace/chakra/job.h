/* The Chakra traces of one job while they are turned into a schedule. The passes are declared in
 * the order in which they run. */
#pragma once

#include "core/io/json.h"
#include "trace/chakra/records.h"
#include "trace/format.h"

#define SIM_CHAKRA_NONE G_MAXUINT
#define SIM_CHAKRA_MAX_MEMBERS 5e7
#define SIM_CHAKRA_TOO_MANY_MEMBERS "the process groups have over 50 million members; declare fewer"

typedef enum {
    SIM_NODE_MARKER, /* takes no time */
    SIM_NODE_HOST_WAIT,
    SIM_NODE_KERNEL,
    SIM_NODE_CPU,
    SIM_NODE_OFFLOAD,
    SIM_NODE_COLLECTIVE,
    SIM_NODE_SEND,
    SIM_NODE_RECEIVE,
} SimChakraNodeKind;

/* What a node does. Equal nodes share one, so it is compared by its bytes. Strings are interned. */
typedef struct {
    const char *name;
    const char *group; /* "" if it names none */
    SimChakraNodeKind kind;
    SimCollective collective;
    SimHostResource resource;
    SimPhase phase;
    gint64 size_bytes; /* comm_size, or tensor_size */
    gint64 stream;     /* 0 if it names none */
    gint64 peer, tag;  /* the peer is -1 if it names none */
    double time_s, host_s, lag_s, extra_launches, flops;
    gboolean gathers, joins_previous;
} SimChakraWork;

typedef struct {
    guint64 id;
    const SimChakraWork *work;
    guint file, first_dep, n_deps;
    guint exchange, next_in_exchange; /* or SIM_CHAKRA_NONE */
    gint microbatch : 24;
    guint stream : 8; /* in its rank's program */
} SimChakraNode;

/* A communicator: a process group, or a sender and its receiver. */
typedef struct {
    const char *name, *axis;
    GArray *ranks;       /* guint; empty means all, until the job's size is known */
    GHashTable *members; /* each rank, to its index in @ranks */
    gboolean is_pair, is_inferred, links_stages;
    SimTokenExchange token_exchange;
    guint communicator; /* its number among those in use, or SIM_CHAKRA_NONE */
} SimChakraGroup;

/* An exchange is one collective, or one send with its receive. Its nodes, one from each rank that
 * has a file, form a list. */
typedef struct {
    const SimChakraGroup *group;
    guint first_node, n_nodes;
    gint64 size_bytes;       /* as nccl-tests counts */
    double expected_s;       /* with the network to itself */
    gboolean is_as_recorded; /* it keeps its recorded time, which is then the expected one */
} SimChakraExchange;

typedef struct {
    const char *path;
    guint rank, first_node, n_nodes;
    GHashTable *groups;   /* those that it declares, by name */
    GPtrArray *streams;   /* names, interned */
    gboolean is_stand_in; /* in the job that it was exported from */
} SimChakraFile;

/* Whether any node of the job is of such a kind. */
typedef struct {
    gboolean work; /* that takes time */
    gboolean timed_kernels, untimed_kernels, modelled_offloads;
    gboolean untimed_collectives, named_groups;
} SimChakraContents;

typedef struct {
    const SimImportRequest *request;
    GArray *files;            /* SimChakraFile */
    GArray *nodes;            /* SimChakraNode, file by file */
    GArray *deps;             /* guint: places in the nodes */
    GArray *exchanges;        /* SimChakraExchange */
    GHashTable *works;        /* a set */
    GPtrArray *groups;        /* all that there are */
    GPtrArray *communicators; /* the groups in use */
    GHashTable *declarations; /* groups by name, and by name and members */
    guint n_ranks;            /* the least that the files imply */
    double n_members;         /* of the declared groups together */
    guint *file_of_rank;      /* SIM_CHAKRA_NONE for a rank that has none */
    SimChakraContents has;

    /* What our own exports add. In a whole one, the files' order is the order of issue. */
    gboolean is_in_issue_order;
    gboolean takes_turns, includes_overlap;
    double launch_s, message_launch_s;
    cJSON *platform;
} SimChakraJob;

#define sim_chakra_file(job, index) (&g_array_index((job)->files, SimChakraFile, index))
#define sim_chakra_node(job, index) (&g_array_index((job)->nodes, SimChakraNode, index))
#define sim_chakra_exchange(job, index) (&g_array_index((job)->exchanges, SimChakraExchange, index))
#define sim_chakra_dep(job, node, index)                                                           \
    g_array_index((job)->deps, guint, (node)->first_dep + (index))

/* Whether the platform times it, and not the trace. */
static inline gboolean sim_chakra_is_modelled_offload(const SimChakraWork *work)
{
    return work->kind == SIM_NODE_OFFLOAD && (work->size_bytes > 0 || work->time_s == 0);
}

/* Whether @node is a receive whose send is in the trace too. */
static inline gboolean sim_chakra_has_sender(const SimChakraJob *job, const SimChakraNode *node)
{
    return node->work->kind == SIM_NODE_RECEIVE &&
           sim_chakra_exchange(job, node->exchange)->n_nodes > 1;
}

/* job.c */

SimChakraJob sim_chakra_job_start(const SimImportRequest *request);
void sim_chakra_job_clear(SimChakraJob *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SimChakraJob, sim_chakra_job_clear)

/* The job's copy of @work, whose padding must be zero. */
const SimChakraWork *sim_chakra_share_work(SimChakraJob *job, const SimChakraWork *work);

/* Adds a group with no members yet. */
SimChakraGroup *sim_chakra_add_group(SimChakraJob *job, const char *name, const char *axis);

/* Returns whether @rank is new to @group. */
gboolean sim_chakra_add_member(SimChakraGroup *group, guint rank);

/* Interns a name from a file as one line of UTF-8. */
const char *sim_chakra_intern(const char *text);

typedef struct {
    char text[400];
} SimChakraLabel;

/* Such as: node 7 "all_reduce" of rank 2 */
SimChakraLabel sim_chakra_label(const SimChakraJob *job, guint node);

/* work.c: what @node does, from its attributes, as the job's copy. It may set @microbatch. */
const SimChakraWork *sim_chakra_read_work(SimChakraJob *job, const Et__Node *node, gint *microbatch,
                                          GError **error);

/* groups.c: the groups that the node of that name declares in @file. */
gboolean sim_chakra_declare_groups(SimChakraJob *job, SimChakraFile *file, const Et__Node *node,
                                   GError **error);

/* load.c: the files' nodes and dependencies, and the size of the job. */
gboolean sim_chakra_load(SimChakraJob *job, GError **error);

/* converted.c: adds what PyTorch's converter leaves out of @file, the last one loaded. */
gboolean sim_chakra_complete_converted(SimChakraJob *job, const SimChakraFile *file,
                                       GError **error);

/* cycles.c: the nodes of @file in its own order, but each after what it depends on. */
GArray *sim_chakra_sort_file(const SimChakraJob *job, const SimChakraFile *file, GError **error);

/* Names a cycle among the nodes that are not done. */
gboolean sim_chakra_refuse_deadlock(const SimChakraJob *job, const guint8 *is_done, GError **error);

/* match.c: which nodes of different ranks are one collective or message. */
gboolean sim_chakra_match(SimChakraJob *job, GError **error);

/* exchanges.c: checks that all ranks of each exchange agree, and finds its size. */
gboolean sim_chakra_check_exchanges(SimChakraJob *job, GError **error);

/* streams.c: a stream for every node. */
void sim_chakra_assign_streams(SimChakraJob *job);

/* order.c: all nodes in one order of issue, which no rank can deadlock in. A receive whose
 * sender has a file is there twice: where the message starts, and where the rank takes it. */
GArray *sim_chakra_order(const SimChakraJob *job, GError **error);

/* An operation of a program: some nodes, or none for a marker that only waits. */
typedef struct {
    guint first_node, n_nodes;
    guint stream;
    guint32 wait_streams;
    guint wait_event, signal_event;
} SimChakraOp;

/* waits.c: the dependencies among @order, which is the part for @file, as streams' waits. */
GArray *sim_chakra_find_ops(const SimChakraJob *job, const SimChakraFile *file,
                            const GArray *order);

/* programs.c. With @shares, ranks whose programs are equal run the same one. */
SimSchedule *sim_chakra_build(const SimChakraJob *job, const GArray *order, gboolean shares);
