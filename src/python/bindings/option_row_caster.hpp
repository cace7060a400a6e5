#pragma once

#include "project/options/option_parser.hpp"
#include "python/binding.hpp"

/// An option row is a tuple or list: `(long, short, help)`, perhaps with a fourth item.
template <>
struct pybind11::detail::type_caster<pyext::project::OptionRow> {
    PYBIND11_TYPE_CASTER(pyext::project::OptionRow, const_name("tuple"));

    bool load(handle source, bool /*convert*/) {
        const bool is_row = isinstance<tuple>(source) || isinstance<list>(source);
        const tuple row = is_row ? tuple(reinterpret_borrow<object>(source)) : tuple();
        if (row.size() < 3 || row.size() > 4 || !isinstance<str>(row[0])) {
            throw pyext::Error(pyext::ErrorKind::getopt,
                               "an option is described by (long name, letter or None, help), not " +
                                   pyext::text::printable(pyext::python::text_of(repr(source))));
        }
        value.spelling = pyext::python::text_of(row[0]);
        if (!row[1].is_none()) {
            value.letter = pyext::python::text_of(str(row[1]));
        }
        value.help = row[2].is_none() ? "" : pyext::python::text_of(str(row[2]));
        return true;
    }

    static handle cast(const pyext::project::OptionRow& row, return_value_policy /*policy*/,
                       handle /*parent*/) {
        return pyext::python::text_tuple(row.spelling, row.letter, row.help).release();
    }
};
