#include "simgrid/xml.h"

#include <cmath>
#include <cstring>
#include <map>
#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <unordered_map>

#include "core/error.h"
#include "simgrid/engine.hpp"

namespace {

namespace s4u = simgrid::s4u;

struct LoadedFile {
    s4u::Engine *engine = sim_engine_new({});
    std::vector<s4u::Host *> hosts;
    std::unordered_map<const s4u::Link *, guint> link_numbers, places_in_list;
    std::unordered_map<double, guint> numbers_by_latency_ps;
    guint n_met_links = 0;
};

LoadedFile *loaded; // lives as long as the child process

GVariant *describe_host(const s4u::Host *host)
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

    GVariantBuilder pairs;
    g_variant_builder_init(&pairs, G_VARIANT_TYPE("a{ss}"));
    for (const auto &[key, value] : properties) {
        g_autofree char *valid_key = g_utf8_make_valid(key.c_str(), -1);
        g_autofree char *valid_value = g_utf8_make_valid(value.c_str(), -1);
        g_variant_builder_add(&pairs, "{ss}", valid_key, valid_value);
    }
    g_autofree char *name = g_utf8_make_valid(host->get_cname(), -1);
    return g_variant_new("(sda{ss})", name, host->get_speed() * host->get_core_count(), &pairs);
}

template <typename Key>
void append_link(std::unordered_map<Key, guint> &numbers, Key key, const SimLink &link,
                 GArray *route, GArray *new_links)
{
    auto [entry, is_new] = numbers.emplace(key, loaded->n_met_links);
    g_array_append_val(route, entry->second);
    if (is_new) {
        g_array_append_vals(new_links, &link, 1);
        loaded->n_met_links++;
    }
}

} // namespace

GVariant *sim_xml_load(const char *path, GError **error)
{
    try {
        loaded = new LoadedFile();
        loaded->engine->load_platform(path);
        loaded->engine->seal_platform();
        loaded->hosts = loaded->engine->get_all_hosts();
    } catch (const std::exception &failure) {
        (void)sim_refuse(error, "%s", failure.what());
        return nullptr;
    }
    GVariantBuilder hosts;
    g_variant_builder_init(&hosts, G_VARIANT_TYPE("a(sda{ss})"));
    for (const s4u::Host *host : loaded->hosts)
        g_variant_builder_add_value(&hosts, describe_host(host));
    return g_variant_builder_end(&hosts);
}

void sim_xml_list_links(GArray *names)
{
    for (const s4u::Link *link : loaded->engine->get_all_links()) {
        loaded->places_in_list.emplace(link, static_cast<guint>(loaded->places_in_list.size()));
        g_autofree char *name = g_utf8_make_valid(link->get_cname(), -1);
        g_array_append_vals(names, name, static_cast<guint>(strlen(name) + 1));
    }
}

gboolean sim_xml_route(guint from, guint to, GArray *route, GArray *new_links)
{
    std::vector<s4u::Link *> links;
    double latency_s = 0;
    try {
        loaded->hosts[from]->route_to(loaded->hosts[to], links, &latency_s);
    } catch (const std::exception &) {
        return FALSE;
    }
    for (const s4u::Link *link : links) {
        bool is_shared = link->get_sharing_policy() != s4u::Link::SharingPolicy::FATPIPE;
        append_link(
            loaded->link_numbers, link,
            {link->get_bandwidth(), link->get_latency(), is_shared, loaded->places_in_list[link]},
            route, new_links);
        latency_s -= link->get_latency();
    }
    const double unlimited_bytes_per_s = 1e21;
    double own_ps = std::round(latency_s * 1e12);
    if (own_ps > 0)
        append_link(loaded->numbers_by_latency_ps, own_ps,
                    {unlimited_bytes_per_s, own_ps * 1e-12, FALSE, SIM_ROUTE_LATENCY}, route,
                    new_links);
    return !links.empty();
}
