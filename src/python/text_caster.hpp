#pragma once

// Replaces pybind11's string conversions, so it must come before <pybind11/pybind11.h>.

#include <pybind11/detail/type_caster_base.h>

#include <string>
#include <string_view>

namespace pyext::python {

/// Accepts str, bytes and os.PathLike. Lone surrogates become the bytes that they stand for.
bool load_text(pybind11::handle source, std::string& text);
/// Bytes that are not UTF-8 become lone surrogates, as in file names.
pybind11::handle make_text(std::string_view text);

}  // namespace pyext::python

PYBIND11_NAMESPACE_BEGIN(PYBIND11_NAMESPACE)
namespace detail {

template <typename Type, typename Enable>
class type_caster;

struct lenient_text_caster {
    static constexpr auto name = const_name("str");
    static constexpr std::size_t UTF_N = 8;  // Read by the caster for `char`.

    bool load(handle source, bool /*convert*/) { return pyext::python::load_text(source, value); }
    static handle cast(std::string_view text, return_value_policy /*policy*/, handle /*parent*/) {
        return pyext::python::make_text(text);
    }

    std::string value;
};

template <>
class type_caster<std::string, void> : public lenient_text_caster {
public:
    template <typename Wanted>
    using cast_op_type = movable_cast_op_type<Wanted>;

    operator std::string*() { return &value; }
    operator std::string&() { return value; }
    operator std::string&&() && { return std::move(value); }
};

/// For parameters and results only: the view dies with the call, so never `cast<string_view>()`.
template <>
class type_caster<std::string_view, void> : public lenient_text_caster {
public:
    template <typename>
    using cast_op_type = std::string_view;

    operator std::string_view() const { return value; }
};

}  // namespace detail
PYBIND11_NAMESPACE_END(PYBIND11_NAMESPACE)
