/* Stopping a thread's work early. Code that can run for long asks now and then whether to go on. */
#pragma once

#include <glib.h>
#include <signal.h>

/* The calling thread is interrupted once @flag is set, as by a signal handler. It may be NULL. */
void sim_interrupt_watch(const volatile sig_atomic_t *flag);

gboolean sim_is_interrupted(void);
