#include "simgrid/s4u.h"

#include <cmath>
#include <cstdio>
#include <simgrid/Exception.hpp>
#include <simgrid/version.h>
#include <unistd.h>
#include <xbt/config.hpp>

#include "simgrid/loading.hpp"
#include "simgrid/profiles.hpp"

namespace {

namespace s4u = simgrid::s4u;

// A process holds one simulation.
std::vector<s4u::Host *> &hosts()
{
    static std::vector<s4u::Host *> list;
    return list;
}

// The handle owns one reference.
SimS4uActivity *hand_over(s4u::ActivityPtr activity)
{
    return reinterpret_cast<SimS4uActivity *>(activity.detach());
}

s4u::Activity *unwrap(SimS4uActivity *activity)
{
    return reinterpret_cast<s4u::Activity *>(activity);
}

s4u::Mailbox *unwrap(SimS4uMailbox *mailbox)
{
    return reinterpret_cast<s4u::Mailbox *>(mailbox);
}

// An empty message would never arrive.
uint64_t whole_bytes(double size_bytes)
{
    return std::max(std::llround(size_bytes), 1LL);
}

// SimGrid 3.35 and 4.0 hold a message to the bandwidth that its route had at the start, unless its
// own rate is 0. That lifts TCP's window too, so where there is one the rate is left unset, as -1.
double rate_limit()
{
    static const bool has_window = simgrid::config::get_value<double>("network/TCP-gamma") > 0;
    return has_window ? -1 : 0;
}

void add_actor(const SimS4uSetup *setup, guint host)
{
    auto code = [setup, host] {
        s4u::this_actor::on_exit([setup, host](bool is_killed) {
            if (is_killed)
                setup->stop(host, setup->data);
        });
        setup->act(host, setup->data);
        static guint n_done = 0;
        if (++n_done == setup->n_actors)
            sim_stop_profiles();
    };
    std::string name = "rank " + std::to_string(host);
    if (!hosts()[host]->is_on())
        setup->stop(host, setup->data);
    s4u::Actor::init(name, hosts()[host])->start(code);
}

ssize_t wait_any_for(const std::vector<s4u::ActivityPtr> &list, double timeout_s)
{
#if SIMGRID_VERSION >= 33500
    try {
        s4u::ActivityPtr ended = s4u::ActivitySet(list).wait_any_for(timeout_s);
        return std::find(list.begin(), list.end(), ended) - list.begin();
    } catch (const simgrid::TimeoutException &) {
        return SIM_S4U_TIME_IS_UP;
    }
#else
    return s4u::Activity::wait_any_for(list, timeout_s);
#endif
}

} // namespace

gboolean sim_s4u_run(const SimS4uSetup *setup)
{
    try {
        s4u::Engine *engine = sim_load_platform(*setup->source, setup->options);
        sim_start_profiles(*setup);
        for (guint i = 0; i < setup->n_hosts; i++) {
            const char *name = setup->host_names[i];
            hosts().push_back(name != nullptr ? engine->host_by_name(name) : nullptr);
        }
        for (guint host = 0; host < setup->n_actors; host++)
            add_actor(setup, host);
        engine->run();
        return TRUE;
    } catch (const std::exception &failure) {
        (void)dprintf(STDERR_FILENO, "%s\n", failure.what());
        return FALSE;
    }
}

double sim_s4u_now_s(void)
{
    return s4u::Engine::get_clock();
}

SimS4uActivity *sim_s4u_execute(double time_s)
{
    const double least_s = 1e-12;
    return hand_over(s4u::this_actor::exec_async(std::max(time_s, least_s) *
                                                 s4u::this_actor::get_host()->get_speed()));
}

double sim_s4u_cancel(SimS4uActivity *execution)
{
    s4u::ActivityPtr owned(unwrap(execution), false);
    double left_s = owned->get_remaining() / s4u::this_actor::get_host()->get_speed();
    owned->cancel();
    return left_s;
}

// An execution with no work in it, which stays suspended until then.
SimS4uActivity *sim_s4u_expect_signal(void)
{
    SimS4uActivity *expected = sim_s4u_execute(0);
    unwrap(expected)->suspend();
    return expected;
}

void sim_s4u_signal(SimS4uActivity *expected)
{
    s4u::ActivityPtr(unwrap(expected))->resume();
}

SimS4uMailbox *sim_s4u_mailbox(guint number)
{
    return reinterpret_cast<SimS4uMailbox *>(s4u::Mailbox::by_name(std::to_string(number)));
}

// Messages carry no data, but SimGrid wants an address at each end.
void sim_s4u_send(SimS4uMailbox *mailbox, double size_bytes)
{
    unwrap(mailbox)->put_init(mailbox, whole_bytes(size_bytes))->set_rate(rate_limit())->detach();
}

SimS4uActivity *sim_s4u_receive(SimS4uMailbox *mailbox)
{
    static void *payload;
    return hand_over(unwrap(mailbox)->get_async<void>(&payload));
}

SimS4uActivity *sim_s4u_copy(guint from_host, guint to_host, double size_bytes)
{
    return hand_over(
        s4u::Comm::sendto_async(hosts()[from_host], hosts()[to_host], whole_bytes(size_bytes)));
}

gint sim_s4u_wait_any(SimS4uActivity *const *activities, guint n_activities, double until_s)
{
    if (n_activities == 0) {
        s4u::this_actor::sleep_until(until_s);
        return SIM_S4U_TIME_IS_UP;
    }
    std::vector<s4u::ActivityPtr> list;
    list.reserve(n_activities);
    for (guint i = 0; i < n_activities; i++)
        list.emplace_back(unwrap(activities[i]));
    try {
        ssize_t index = wait_any_for(list, std::isinf(until_s) ? -1 : until_s - sim_s4u_now_s());
        if (index >= 0)
            list[index]->unref();
        return static_cast<gint>(index);
    } catch (const simgrid::Exception &) {
        return SIM_S4U_FAILED;
    }
}

SimS4uFailure sim_s4u_find_failure(guint from_host, guint to_host)
{
    for (const s4u::Host *host : {hosts()[from_host], hosts()[to_host]}) {
        if (!host->is_on())
            return {host->get_cname(), FALSE};
    }
    std::vector<s4u::Link *> links;
    if (from_host != to_host)
        hosts()[from_host]->route_to(hosts()[to_host], links, nullptr);
    for (const s4u::Link *link : links) {
        if (!link->is_on())
            return {link->get_cname(), TRUE};
    }
    return {};
}
