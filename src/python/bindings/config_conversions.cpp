#include "python/bindings/config_conversions.hpp"

namespace pyext::python {
namespace {

using project::ConfigValue;
using ConfigKind = ConfigValue::Kind;

py::object from_iso(const char* type, const std::string& spelling) {
    return py::module_::import("datetime").attr(type).attr("fromisoformat")(spelling);
}

py::object from_plain_config(const ConfigValue& value) {
    switch (value.kind) {
        case ConfigKind::none:
            break;
        case ConfigKind::boolean:
            return py::bool_(value.truth);
        case ConfigKind::text:
            return make_text(value.text);
        case ConfigKind::integer:
            return py::int_(py::str(value.text));
        case ConfigKind::real:
            return py::float_(py::str(value.text));
        case ConfigKind::date:
            return from_iso("date", value.text);
        case ConfigKind::time:
            return from_iso("time", value.text);
        case ConfigKind::date_time:
            return from_iso("datetime", value.text);
        case ConfigKind::list: {
            py::list items;
            for (const ConfigValue& item : value.items) {
                items.append(from_config(item));
            }
            return items;
        }
        case ConfigKind::table: {
            py::dict members;
            for (const ConfigValue& member : value.items) {
                members[make_text(member.key)] = from_config(member);
            }
            return members;
        }
    }
    return py::none();
}

}  // namespace

py::object from_config(const ConfigValue& value) {
    py::object plain = from_plain_config(value);
    if (!value.is_static) {
        return plain;
    }
    return py::module_::import("setuptools._static").attr("attempt_conversion")(plain);
}

ConfigValue to_config(py::handle source) {
    ConfigValue value;
    if (py::isinstance<py::str>(source)) {
        return ConfigValue::of_text(text_of(source));
    }
    if (py::isinstance<py::bool_>(source)) {
        return ConfigValue::of_boolean(source.cast<bool>());
    }
    if (py::isinstance<py::dict>(source)) {
        value.kind = ConfigKind::table;
        for (const auto& [key, member] : source.cast<py::dict>()) {
            value.add(text_of(key), to_config(member));
        }
    } else if (py::isinstance<py::list>(source) || py::isinstance<py::tuple>(source)) {
        value.kind = ConfigKind::list;
        for (const py::handle item : source) {
            value.items.push_back(to_config(item));
        }
    }
    return value;
}

}  // namespace pyext::python
