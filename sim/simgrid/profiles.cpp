#include "simgrid/profiles.hpp"

#include <list>
#include <map>
#include <set>
#include <simgrid/kernel/ProfileBuilder.hpp>
#include <simgrid/kernel/Timer.hpp>
#include <simgrid/s4u.hpp>
#include <sstream>
#include <xbt/config.hpp>

namespace {

namespace s4u = simgrid::s4u;
using simgrid::kernel::timer::Timer;

// SimGrid aborts at a rate of 0, so these stand for it.
constexpr double stalled_bytes_per_s = 1e-3;
constexpr double stalled_share = 1e-12;

// What faults do to each value of a link's profiles.
struct Fault {
    double bandwidth_share = 1, extra_latency_s = 0;
};

// Plays one profile on one host, or on one direction of a link.
class Player {
public:
    Player(const SimProfile &profile, s4u::Host *host, s4u::Link *link, Fault fault)
        : profile_(profile), host_(host), link_(link), fault_(fault)
    {
        for (guint i = 0; i < profile.events->len; i++)
            n_until_last_rise_ = event(i).value > 0 ? i + 1 : n_until_last_rise_;
    }
    void hand_over_speeds() const;
    void play(double now_s);
    void stop() const
    {
        if (timer_ != nullptr)
            timer_->remove();
    }

private:
    SimProfileEvent event(size_t index) const
    {
        guint n_events = profile_.events->len;
        size_t round = index / n_events;
        SimProfileEvent event = g_array_index(profile_.events, SimProfileEvent, index % n_events);
        return {event.time_s + static_cast<double>(round) * profile_.period_s, event.value};
    }
    bool can_recover() const;
    void set_state(bool is_up, bool is_final) const;
    void apply(double value) const;

    const SimProfile &profile_;
    s4u::Host *host_;
    s4u::Link *link_;
    Fault fault_;
    size_t next_ = 0, n_until_last_rise_ = 0;
    Timer *timer_ = nullptr;
};

std::list<Player> &players()
{
    static std::list<Player> list;
    return list;
}

// Only a profile of SimGrid's own can change the speed of a host.
void Player::hand_over_speeds() const
{
    std::ostringstream text;
    text.precision(17);
    for (guint i = 0; i < profile_.events->len; i++)
        text << event(i).time_s << ' ' << std::max(event(i).value, stalled_share) << '\n';
    host_->set_speed_profile(simgrid::kernel::profile::ProfileBuilder::from_string(
        std::to_string(players().size()), text.str(), profile_.period_s));
}

// With a TCP window, SimGrid holds a message to the bandwidth that it started with.
bool Player::can_recover() const
{
    if (link_ != nullptr && simgrid::config::get_value<double>("network/TCP-gamma") > 0)
        return false;
    return n_until_last_rise_ > (profile_.period_s > 0 ? 0 : next_);
}

void Player::set_state(bool is_up, bool is_final) const
{
    static std::set<std::pair<s4u::Host *, s4u::Link *>> lost;
    if (is_final)
        lost.emplace(host_, link_);
    is_up = is_up && lost.count({host_, link_}) == 0;
    if (link_ != nullptr)
        is_up ? link_->turn_on() : link_->turn_off();
    else
        is_up ? host_->turn_on() : host_->turn_off();
}

// A rate of 0 that never rises again is a failure.
void Player::apply(double value) const
{
    if (profile_.kind == SIM_PROFILE_HOST_STATE || profile_.kind == SIM_PROFILE_LINK_STATE)
        set_state(value > 0, false);
    else if (profile_.kind == SIM_PROFILE_LATENCY)
        link_->set_latency(std::max(value + fault_.extra_latency_s, 0.0));
    else if (value == 0 && !can_recover())
        set_state(false, true);
    else if (profile_.kind == SIM_PROFILE_BANDWIDTH)
        link_->set_bandwidth(std::max(value * fault_.bandwidth_share, stalled_bytes_per_s));
}

void Player::play(double now_s)
{
    timer_ = nullptr;
    for (; profile_.period_s > 0 || next_ < profile_.events->len; next_++) {
        SimProfileEvent due = event(next_);
        if (due.time_s > now_s) {
            timer_ = Timer::set(due.time_s, [this, due] { play(due.time_s); });
            return;
        }
        apply(due.value);
    }
}

// A SPLITDUPLEX link is two.
std::vector<s4u::Link *> find_links(const std::string &name)
{
    if (s4u::Link::by_name_or_null(name) == nullptr &&
        s4u::Link::by_name_or_null(name + "_UP") != nullptr)
        return {s4u::Link::by_name(name + "_UP"), s4u::Link::by_name(name + "_DOWN")};
    return {s4u::Link::by_name(name)};
}

std::map<const s4u::Link *, Fault> apply_faults(const SimS4uSetup &setup)
{
    std::map<const s4u::Link *, Fault> faults;
    for (guint i = 0; i < setup.n_changes; i++) {
        const SimS4uLinkChange &change = setup.changes[i];
        s4u::Link *link = s4u::Link::by_name(change.name);
        faults[link] = {change.bytes_per_s / link->get_bandwidth(),
                        change.latency_s - link->get_latency()};
        link->set_bandwidth(change.bytes_per_s);
        link->set_latency(change.latency_s);
    }
    return faults;
}

} // namespace

void sim_start_profiles(const SimS4uSetup &setup)
{
    std::map<const s4u::Link *, Fault> faults = apply_faults(setup);
    const GArray *profiles = setup.source->profiles;
    for (guint i = 0; profiles != nullptr && i < profiles->len; i++) {
        const SimProfile &profile = g_array_index(profiles, SimProfile, i);
        if (profile.kind < SIM_PROFILE_LINK_STATE) {
            players().emplace_back(profile, s4u::Host::by_name(profile.name), nullptr, Fault());
        } else {
            for (s4u::Link *link : find_links(profile.name))
                players().emplace_back(profile, nullptr, link, faults[link]);
        }
        if (profile.kind == SIM_PROFILE_SPEED)
            players().back().hand_over_speeds();
    }
    for (Player &player : players())
        player.play(0);
}

void sim_stop_profiles()
{
    for (const Player &player : players())
        player.stop();
}
