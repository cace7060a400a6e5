#pragma once

// Part of binding.hpp. A plain string crosses the boundary as a name, in the file-system codec.
// What is declared `Text` crosses as UTF-8.

// clang-format off
#include "python/name_caster.hpp"
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
// clang-format on

#include <ranges>
#include <tuple>
#include <type_traits>

#include "os/text.hpp"

namespace pyext::python {

/// A value whose strings are text, also those inside lists, tuples and dicts.
template <typename Value = std::string>
struct Text {
    Value value{};
};

/// Gives the rest of the engine the interpreter's file-system codec; see os/names.hpp.
void share_name_codec();

/// `source` with each `str` in it as UTF-8 bytes, which the caster for names passes unchanged.
pybind11::object with_encoded_text(pybind11::handle source);
pybind11::object make_text(std::string_view text);
/// The UTF-8 of a `str`.
std::string text_of(pybind11::handle source);

/// `os::text_as_sought_name` of each.
Strings sought_names(const Text<Strings>& texts);

/// `pybind11::cast` for a value whose strings are text.
template <typename Value>
pybind11::object from_text(const Value& value) {
    if constexpr (std::is_base_of_v<pybind11::object, Value>) {
        return value;
    } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
        return make_text(value);
    } else if constexpr (requires { value.has_value(); }) {
        return value ? from_text(*value) : pybind11::none();
    } else if constexpr (requires { value.valueless_by_exception(); }) {
        return std::visit([](const auto& held) { return from_text(held); }, value);
    } else if constexpr (std::ranges::range<Value>) {
        pybind11::list items;
        for (const auto& item : value) {
            items.append(from_text(item));
        }
        if constexpr (requires { typename Value::mapped_type; }) {
            return pybind11::dict(items);
        } else if constexpr (requires { typename Value::key_type; }) {
            return pybind11::set(items);
        } else {
            return items;
        }
    } else if constexpr (requires { std::tuple_size<Value>::value; }) {
        return std::apply(
            [](const auto&... parts) { return pybind11::make_tuple(from_text(parts)...); }, value);
    } else {
        return pybind11::cast(value);
    }
}

template <typename... Values>
pybind11::object text_tuple(const Values&... values) {
    return from_text(std::tie(values...));
}

template <typename Argument, typename Plain = std::remove_cvref_t<Argument>>
using TextArgument =
    Text<std::conditional_t<std::is_same_v<Plain, std::string_view>, std::string, Plain>>;

/// For `def`: `function`, with all its arguments and its result as `Text`.
template <typename Result, typename... Arguments>
auto on_text(Result (*function)(Arguments...)) {
    // NOLINTNEXTLINE(performance-unnecessary-value-param): moved if `function` takes a value.
    return [function](TextArgument<Arguments>... arguments) {
        if constexpr (std::is_void_v<Result>) {
            function(std::move(arguments.value)...);
        } else {
            return from_text(function(std::move(arguments.value)...));
        }
    };
}

}  // namespace pyext::python

template <typename Value>
struct pybind11::detail::type_caster<pyext::python::Text<Value>> {
    PYBIND11_TYPE_CASTER(pyext::python::Text<Value>, make_caster<Value>::name);

    bool load(handle source, bool convert) {
        make_caster<Value> inner;
        if (!inner.load(pyext::python::with_encoded_text(source), convert)) {
            return false;
        }
        value.value = cast_op<Value>(std::move(inner));
        return true;
    }

    static handle cast(const pyext::python::Text<Value>& text, return_value_policy /*policy*/,
                       handle /*parent*/) {
        return pyext::python::from_text(text.value).release();
    }
};
