#include "core/interrupt.h"

static _Thread_local const volatile sig_atomic_t *watched_flag;

void sim_interrupt_watch(const volatile sig_atomic_t *flag)
{
    watched_flag = flag;
}

gboolean sim_is_interrupted(void)
{
    return watched_flag != NULL && *watched_flag;
}
