#include "simgrid/xml.h"

#include <cmath>
#include <cstdio>
#include <map>
#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <unistd.h>
#include <unordered_map>

#include "simgrid/loading.hpp"

namespace {

namespace s4u = simgrid::s4u;

constexpr int max_search_s = 3;

std::map<std::string, std::string> list_properties(const s4u::Host *host)
{
    std::map<std::string, std::string> properties;
    auto inherit = [&properties](const std::unordered_map<std::string, std::string> *more) {
        if (more != nullptr)
            properties.insert(more->begin(), more->end());
    };
    inherit(host->get_properties());
    for (auto *zone = host->get_englobing_zone()->get_impl(); zone != nullptr;
         zone = zone->get_parent())
        inherit(zone->get_properties());
    return properties;
}

class Server {
public:
    Server(SimChild *parent, const s4u::Engine *engine)
        : parent_(parent), hosts_(engine->get_all_hosts()), links_(engine->get_all_links())
    {
        for (const s4u::Link *link : links_)
            link_numbers_.emplace(link, link_numbers_.size());
    }
    bool describe();
    bool answer();

private:
    template <typename List> bool send(const List &list)
    {
        return sim_child_send(parent_, list.data(), list.size() * sizeof list[0]);
    }
    template <typename Key>
    void append_link(std::unordered_map<Key, guint> &indices, Key key, const SimLink &link);
    bool append_route(SimHostPair pair);

    SimChild *parent_;
    std::vector<s4u::Host *> hosts_;
    std::vector<s4u::Link *> links_;
    std::unordered_map<const s4u::Link *, guint> link_numbers_, met_links_;
    std::unordered_map<double, guint> met_latencies_ps_;
    std::vector<guint> route_links_; // of the answer being made
    std::vector<SimLink> new_links_;
};

bool Server::describe()
{
    std::vector<SimXmlHost> hosts;
    std::string strings;
    auto append = [&strings](const std::string &text) { strings.append(text) += '\0'; };
    for (const s4u::Host *host : hosts_) {
        auto properties = list_properties(host);
        hosts.push_back({host->get_speed() * host->get_core_count(), properties.size()});
        append(host->get_name());
        for (const auto &[key, value] : properties) {
            append(key);
            append(value);
        }
    }
    for (const s4u::Link *link : links_)
        append(link->get_name());
    return send(hosts) && send(strings);
}

template <typename Key>
void Server::append_link(std::unordered_map<Key, guint> &indices, Key key, const SimLink &link)
{
    auto [entry, is_new] = indices.emplace(key, met_links_.size() + met_latencies_ps_.size());
    route_links_.push_back(entry->second);
    if (is_new)
        new_links_.push_back(link);
}

bool Server::append_route(SimHostPair pair)
{
    std::vector<s4u::Link *> links;
    double latency_s = 0;
    hosts_[pair.from]->route_to(hosts_[pair.to], links, &latency_s);
    for (const s4u::Link *link : links) {
        bool is_shared = link->get_sharing_policy() != s4u::Link::SharingPolicy::FATPIPE;
        append_link(met_links_, link,
                    {link->get_bandwidth(), link->get_latency(), is_shared, link_numbers_[link]});
        latency_s -= link->get_latency();
    }
    const double unlimited_bytes_per_s = 1e21;
    double own_ps = std::round(latency_s * 1e12);
    if (own_ps > 0)
        append_link(met_latencies_ps_, own_ps,
                    {unlimited_bytes_per_s, own_ps * 1e-12, FALSE, SIM_ROUTE_LATENCY});
    return !links.empty();
}

bool Server::answer()
{
    gsize size_bytes = 0;
    if (!sim_child_read(parent_, &size_bytes, sizeof size_bytes))
        return false;
    std::vector<SimHostPair> pairs(size_bytes / sizeof(SimHostPair));
    if (!sim_child_read(parent_, pairs.data(), size_bytes))
        return false;

    route_links_.clear();
    new_links_.clear();
    std::vector<guint> ends;
    for (guint i = 0; i < pairs.size(); i++) {
        *sim_child_progress(parent_) = i;
        // Where a Dijkstra zone lacks a route, SimGrid may search for ever.
        if (i % 1024 == 0 || pairs[i].from != pairs[i - 1].from)
            sim_limit_time(max_search_s);
        if (!append_route(pairs[i]))
            return false;
        ends.push_back(route_links_.size());
    }
    return send(route_links_) && send(ends) && send(new_links_);
}

} // namespace

void sim_xml_serve(SimChild *parent, gconstpointer source)
{
    try {
        Server server(parent,
                      sim_load_platform(*static_cast<const SimXmlSource *>(source), nullptr));
        for (bool is_connected = server.describe(); is_connected;)
            is_connected = server.answer();
    } catch (const std::exception &failure) {
        (void)dprintf(STDERR_FILENO, "%s\n", failure.what());
    }
}
