#include "simgrid/flows.h"

#include <algorithm>
#include <cmath>
#include <simgrid/kernel/Timer.hpp>
#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <unordered_map>

#include "simgrid/engine.hpp"

namespace {

namespace s4u = simgrid::s4u;
namespace routing = simgrid::kernel::routing;
using simgrid::kernel::timer::Timer;
using LinkImpl = simgrid::kernel::resource::StandardLinkImpl;

// Two hosts whose route is whichever was last chosen.
class ChosenRouteZone : public routing::NetZoneImpl {
public:
    ChosenRouteZone() : NetZoneImpl("flows") {}

    void choose(const std::vector<LinkImpl *> &links, const guint *route, guint route_length)
    {
        chosen_.clear();
        for (guint i = 0; i < route_length; i++)
            chosen_.push_back(links[route[i]]);
    }

    void get_local_route(const routing::NetPoint * /*from*/, const routing::NetPoint * /*to*/,
                         routing::Route *route, double * /*latency*/) override
    {
        route->link_list_ = chosen_;
    }

private:
    std::vector<LinkImpl *> chosen_;
};

class Network {
public:
    Network(const double *links_bytes_per_s, guint n_links, double typical_bytes,
            const SimFlowDriver *driver);
    void run();
    void start(const guint *route, guint route_length, double size_bytes, guint tag);

private:
    void end(const s4u::Activity *activity);
    void arm(double delay_s);

    // With these, a flow takes bytes / bandwidth and flows share a link equally.
    s4u::Engine *engine_ = sim_engine_new({
        "--cfg=network/model:CM02", "--cfg=network/crosstraffic:0", "--cfg=network/TCP-gamma:1e30",
#if SIMGRID_VERSION >= 33400
            "--cfg=precision/timing:1e-12", "--cfg=precision/work-amount:1e-9",
#else
            "--cfg=surf/precision:1e-12", "--cfg=maxmin/precision:1e-9",
#endif
    });
    ChosenRouteZone *zone_ = new ChosenRouteZone(); // the engine owns it
    s4u::Host *source_ = nullptr;
    s4u::Host *destination_ = nullptr;
    std::vector<LinkImpl *> links_;
    double units_per_byte_; // SimGrid takes whole sizes, and a flow may come with part of a byte
    const SimFlowDriver *driver_;
    std::unordered_map<const s4u::Activity *, std::pair<s4u::CommPtr, guint>> live_;
    std::vector<s4u::CommPtr> ended_; // SimGrid still reads a flow after announcing its end
    double ended_at_s_ = 0;
    double last_call_s_ = 0;
    Timer *timer_ = nullptr;
};

Network *network; // lives as long as the child process

Network::Network(const double *links_bytes_per_s, guint n_links, double typical_bytes,
                 const SimFlowDriver *driver)
    : units_per_byte_(std::ldexp(1, 48 - std::ilogb(typical_bytes + 1))), driver_(driver)
{
    s4u::NetZone *zone = zone_->get_iface();
#if SIMGRID_VERSION >= 40000
    zone_->set_parent(engine_->get_netzone_root()->get_impl());
    source_ = zone->add_host("source", 1.0);
    destination_ = zone->add_host("destination", 1.0);
    for (guint i = 0; i < n_links; i++)
        links_.push_back(
            zone->add_link(std::to_string(i), links_bytes_per_s[i] * units_per_byte_)->get_impl());
#else
    source_ = zone->create_host("source", 1.0);
    destination_ = zone->create_host("destination", 1.0);
    for (guint i = 0; i < n_links; i++)
        links_.push_back(
            zone->create_link(std::to_string(i), links_bytes_per_s[i] * units_per_byte_)
                ->get_impl());
#endif
    zone->seal();
}

void Network::arm(double delay_s)
{
    last_call_s_ = s4u::Engine::get_clock();
    if (timer_ != nullptr)
        timer_->remove();
    timer_ = nullptr;
    if (delay_s < 0)
        return;
    timer_ = Timer::set(last_call_s_ + delay_s, [this] {
        timer_ = nullptr;
        arm(driver_->on_timer(driver_->data));
    });
}

void Network::run()
{
#if SIMGRID_VERSION >= 33400
    s4u::Comm::on_completion_cb([this](const s4u::Comm &flow) { end(&flow); });
#else
    s4u::Activity::on_completion_cb([this](const s4u::Activity &flow) { end(&flow); });
#endif
    engine_->seal_platform();
    arm(driver_->on_timer(driver_->data));
    engine_->run();
}

void Network::start(const guint *route, guint route_length, double size_bytes, guint tag)
{
    zone_->choose(links_, route, route_length);
    // A flow of no bytes would never end.
    auto size = static_cast<guint64>(std::max(std::round(size_bytes * units_per_byte_), 1.0));
    s4u::CommPtr flow = s4u::Comm::sendto_async(source_, destination_, size);
    live_[flow.get()] = {flow, tag};
}

void Network::end(const s4u::Activity *activity)
{
    auto flow = live_.extract(activity);
    if (flow.empty())
        return;
    double now_s = s4u::Engine::get_clock();
    if (now_s > ended_at_s_)
        ended_.clear();
    ended_at_s_ = now_s;
    ended_.push_back(flow.mapped().first);
    arm(driver_->on_flow_end(driver_->data, flow.mapped().second, now_s - last_call_s_));
}

} // namespace

void sim_flows_run(const double *links_bytes_per_s, guint n_links, double typical_bytes,
                   const SimFlowDriver *driver)
{
    network = new Network(links_bytes_per_s, n_links, typical_bytes, driver);
    network->run();
}

void sim_flows_start(const guint *route, guint route_length, double size_bytes, guint tag)
{
    network->start(route, route_length, size_bytes, tag);
}
