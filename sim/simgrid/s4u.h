/* The part of SimGrid's S4U that the actor engine needs and its C interface lacks, such as waiting
 * for executions and messages together. Only a child process may call these. Hosts are numbered as
 * in the setup. */
#pragma once

#include "simgrid/xml.h"

G_BEGIN_DECLS

/* What a fault has made of one of a file's links. */
typedef struct {
    const char *name;
    double bytes_per_s, latency_s;
} SimS4uLinkChange;

typedef struct {
    const SimXmlSource *source;
    const char *const *options; /* NAME:VALUE; NULL ends them */
    const SimS4uLinkChange *changes;
    guint n_changes;
    const char *const *host_names; /* NULL for a number that is not used */
    guint n_hosts, n_actors;       /* the first hosts have an actor each */
    void (*act)(guint host, gpointer data);
    void (*stop)(guint host,
                 gpointer data); /* its actor is killed, or cannot start; must not return */
    gpointer data;
} SimS4uSetup;

/* Loads the platform and runs the actors to their end. Returns FALSE, with the cause on standard
 * error, if SimGrid refuses the setup. */
gboolean sim_s4u_run(const SimS4uSetup *setup);

double sim_s4u_now_s(void);

typedef struct SimS4uActivity SimS4uActivity;
typedef struct SimS4uMailbox SimS4uMailbox;

/* These start an activity of the calling actor. An execution takes @time_s at the host's full
 * speed. */
SimS4uActivity *sim_s4u_execute(double time_s);
SimS4uActivity *sim_s4u_receive(SimS4uMailbox *mailbox);
SimS4uActivity *sim_s4u_copy(guint from_host, guint to_host, double size_bytes);

SimS4uMailbox *sim_s4u_mailbox(guint number);

/* The message travels once it is received. The sender does not learn when. */
void sim_s4u_send(SimS4uMailbox *mailbox, double size_bytes);

/* Ends an execution early. Returns the time that it had left, at the host's full speed. */
double sim_s4u_cancel(SimS4uActivity *execution);

/* An activity that ends as soon as any actor signals it. */
SimS4uActivity *sim_s4u_expect_signal(void);
void sim_s4u_signal(SimS4uActivity *expected);

enum { SIM_S4U_TIME_IS_UP = -1, SIM_S4U_FAILED = -2 };

/* Returns the index of an activity that has ended, which is then freed. @until_s may be INFINITY.
 */
gint sim_s4u_wait_any(SimS4uActivity *const *activities, guint n_activities, double until_s);

typedef struct {
    const char *name; /* NULL if nothing has failed */
    gboolean is_link;
} SimS4uFailure;

/* One of the two hosts, or a link between them. */
SimS4uFailure sim_s4u_find_failure(guint from_host, guint to_host);

G_END_DECLS
