#include "store/remote/endpoint.hpp"

#include <fmt/core.h>

#include <initializer_list>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/url.hpp"

namespace pyext::store {
namespace {

std::string first_set(const os::Environment& variables,
                      std::initializer_list<std::string_view> names, std::string otherwise = {}) {
    for (const std::string_view name : names) {
        if (std::string value = os::value_in(variables, name); !text::strip(value).empty()) {
            return std::string(text::strip(value));
        }
    }
    return otherwise;
}

std::string in_home(const os::Environment& variables, std::string_view name) {
    const std::string home = os::value_in(variables, "HOME");
    return home.empty() ? home : path::join(home, name);
}

/// The values of one section of an AWS file. One nested below a name is `OUTER.INNER`.
os::Environment read_section(const std::string& file, const Strings& section) {
    os::Environment values;
    bool is_inside = false;
    std::string outer;
    std::size_t outer_indent = 0;
    for (const std::string& raw : text::splitlines(text::tidy_text(os::read_regular_file(file)))) {
        const std::string_view line = text::strip(raw);
        if (line.empty() || line.starts_with('#') || line.starts_with(';')) {
            continue;
        }
        const std::size_t indent = raw.find(line.front());
        if (indent <= outer_indent || line.starts_with('[')) {
            outer.clear();
        }
        if (line.starts_with('[')) {
            is_inside = text::split(text::partition(line.substr(1), "]").before) == section;
        } else if (const std::size_t at = line.find_first_of("=:");
                   is_inside && at != std::string_view::npos) {
            const std::string name = text::lower(text::strip(line.substr(0, at)));
            values[outer + name] = text::strip(line.substr(at + 1));
            if (outer.empty() && at + 1 == line.size()) {
                outer = name + ".";
                outer_indent = indent;
            }
        }
    }
    return values;
}

os::Environment read_profile(const os::Environment& variables) {
    const std::string name = first_set(variables, {"AWS_PROFILE"}, "default");
    const std::string config =
        first_set(variables, {"AWS_CONFIG_FILE"}, in_home(variables, ".aws/config"));
    const std::string credentials = first_set(variables, {"AWS_SHARED_CREDENTIALS_FILE"},
                                              in_home(variables, ".aws/credentials"));
    os::Environment profile =
        os::overlay(os::overlay(read_section(config, text::split(name)),
                                read_section(config, text::split("profile " + name))),
                    read_section(credentials, text::split(name)));
    if (const std::string services = first_set(profile, {"services"}); !services.empty()) {
        const os::Environment section = read_section(config, text::split("services " + services));
        if (section.empty()) {
            throw Error(ErrorKind::platform, "the AWS profile " + text::quoted(name) +
                                                 " names [services " + services +
                                                 "], which is missing or empty");
        }
        profile["endpoint_url"] =
            first_set(section, {"s3.endpoint_url"}, first_set(profile, {"endpoint_url"}));
    }
    return profile;
}

void describe_s3(Endpoint& endpoint, const Url& place, const os::Environment& variables) {
    const os::Environment profile = read_profile(variables);
    const bool has_variables = !first_set(variables, {"AWS_ACCESS_KEY_ID"}).empty();
    const auto credential = [&](std::string_view name) {
        return has_variables ? first_set(variables, {name})
                             : first_set(profile, {text::lower(name)});
    };
    endpoint.access_key = credential("AWS_ACCESS_KEY_ID");
    endpoint.secret_key = credential("AWS_SECRET_ACCESS_KEY");
    if (const std::string name = first_set(variables, {"AWS_PROFILE"});
        endpoint.access_key.empty() && !name.empty()) {
        throw Error(ErrorKind::platform,
                    "the AWS profile " + text::quoted(name) + " has no aws_access_key_id");
    }
    endpoint.session_token = credential("AWS_SESSION_TOKEN");
    endpoint.region = first_set(variables, {"AWS_REGION", "AWS_DEFAULT_REGION"},
                                first_set(profile, {"region"}, "us-east-1"));
    endpoint.authorities_file = first_set(
        variables, {"AWS_CA_BUNDLE"}, first_set(profile, {"ca_bundle"}, endpoint.authorities_file));

    const std::string server = first_set(variables, {"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"},
                                         first_set(profile, {"endpoint_url"}));
    const std::string host = "s3." + endpoint.region + ".amazonaws.com" +
                             (endpoint.region.starts_with("cn-") ? ".cn" : "");
    const std::string bucket = Url::encode(place.authority);
    // As for Amazon's tools, a prefix is not escaped yet. A signature covers it as S3 spells it.
    const std::string prefix = Url::encode(place.path);
    if (!server.empty()) {
        endpoint.url = fmt::format("{}/{}{}", text::strip(server, "/"), bucket, prefix);
    } else if (text::contains(bucket, ".")) {
        // Amazon's certificate covers one level of names.
        endpoint.url = fmt::format("https://{}/{}{}", host, bucket, prefix);
    } else {
        endpoint.url = fmt::format("https://{}.{}{}", bucket, host, prefix);
    }
}

}  // namespace

Endpoint Endpoint::of(const std::string& location, const os::Environment& variables) {
    Endpoint endpoint{.url = location,
                      .authorities_file = first_set(
                          variables, {"CURL_CA_BUNDLE", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"}),
                      .authorities_folder = first_set(variables, {"SSL_CERT_DIR"}),
                      .no_proxy = first_set(variables, {"no_proxy", "NO_PROXY"})};
    if (const Url place(location); place.scheme == "s3") {
        describe_s3(endpoint, place, variables);
    } else if (const std::string token = first_set(variables, {"PYEXT_REMOTE_CACHE_TOKEN"});
               !token.empty()) {
        endpoint.headers.push_back("Authorization: Bearer " + token);
    } else {
        endpoint.netrc_file = first_set(variables, {"NETRC"}, in_home(variables, ".netrc"));
    }
    if (!endpoint.url.ends_with('/')) {
        endpoint.url += '/';
    }
    const std::string any_proxy = first_set(variables, {"all_proxy", "ALL_PROXY"});
    endpoint.proxy = Url(endpoint.url).scheme == "https"
                         ? first_set(variables, {"https_proxy", "HTTPS_PROXY"}, any_proxy)
                         : first_set(variables, {"http_proxy"}, any_proxy);
    return endpoint;
}

}  // namespace pyext::store
