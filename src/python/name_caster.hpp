#pragma once

// Replaces pybind11's string conversions, so it must come before <pybind11/pybind11.h>.

#include <pybind11/detail/type_caster_base.h>

#include <string>
#include <string_view>

namespace pyext::python {

/// As `os.fsencode`, whose UnicodeEncodeError it throws. False if `source` is no str, bytes or
/// os.PathLike.
bool load_name(pybind11::handle source, std::string& name);
/// As `os.fsdecode`.
pybind11::handle make_name(std::string_view name);

}  // namespace pyext::python

PYBIND11_NAMESPACE_BEGIN(PYBIND11_NAMESPACE)
namespace detail {

template <typename Type, typename Enable>
class type_caster;

struct name_caster {
    static constexpr auto name = const_name("str");
    static constexpr std::size_t UTF_N = 8;  // Read by the caster for `char`.

    bool load(handle source, bool /*convert*/) { return pyext::python::load_name(source, value); }
    static handle cast(std::string_view bytes, return_value_policy /*policy*/, handle /*parent*/) {
        return pyext::python::make_name(bytes);
    }

    std::string value;
};

template <>
class type_caster<std::string, void> : public name_caster {
public:
    template <typename Wanted>
    using cast_op_type = movable_cast_op_type<Wanted>;

    operator std::string*() { return &value; }
    operator std::string&() { return value; }
    operator std::string&&() && { return std::move(value); }
};

/// For parameters and results only: the view dies with the call, so never `cast<string_view>()`.
template <>
class type_caster<std::string_view, void> : public name_caster {
public:
    template <typename>
    using cast_op_type = std::string_view;

    operator std::string_view() const { return value; }
};

}  // namespace detail
PYBIND11_NAMESPACE_END(PYBIND11_NAMESPACE)
