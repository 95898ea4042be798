/* TOML, by toml++. */
#include <algorithm>
#include <cmath>
#include <sstream>
#include <string_view>

#include <toml++/toml.h>

#include "core/error.h"
#include "input/formats/syntax.h"

namespace {

/* Each dot in a key opens a table, and toml++ frees those by recursion. */
constexpr long max_dots = 2000;
constexpr size_t max_bytes = 1 << 20;

/* Dates, inf and nan become text, so that their key refuses them. */
cJSON *convert_scalar(const toml::node &node)
{
    if (const auto *flag = node.as_boolean())
        return cJSON_CreateBool(flag->get());
    if (const auto *text = node.as_string())
        return cJSON_CreateString(text->get().c_str());
    if (const auto *count = node.as_integer())
        return cJSON_CreateNumber(static_cast<double>(count->get()));
    const auto *number = node.as_floating_point();
    if (number != nullptr && std::isfinite(number->get()))
        return cJSON_CreateNumber(number->get());
    std::ostringstream text;
    text << toml::node_view<const toml::node>(node);
    return cJSON_CreateString(text.str().c_str());
}

cJSON *convert(const toml::node &node)
{
    if (const auto *table = node.as_table()) {
        cJSON *object = cJSON_CreateObject();
        for (const auto &[key, member] : *table)
            cJSON_AddItemToObject(object, std::string(key.str()).c_str(), convert(member));
        return object;
    }
    if (const auto *array = node.as_array()) {
        cJSON *list = cJSON_CreateArray();
        for (const auto &item : *array)
            cJSON_AddItemToArray(list, convert(item));
        return list;
    }
    return convert_scalar(node);
}

} // namespace

cJSON *sim_toml_parse(const char *text, const char *origin, GError **error)
{
    const std::string_view view(text);
    if (view.size() > max_bytes || std::count(view.begin(), view.end(), '.') > max_dots) {
        (void)sim_refuse(error, "%s: is over the limit of 1 MiB or 2,000 dots in TOML; shorten it",
                         origin);
        return nullptr;
    }
    try {
        return convert(toml::parse(view));
    } catch (const toml::parse_error &failure) {
        (void)sim_refuse(error, "%s:%u:%u: not valid TOML; %s", origin, failure.source().begin.line,
                         failure.source().begin.column, failure.what());
        return nullptr;
    }
}
