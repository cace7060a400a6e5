#include "python/binding.hpp"
#include "python/bindings/repairs.hpp"
#include "python/current_build.hpp"
#include "repair/cython_dialect.hpp"
#include "repair/cython_directives.hpp"

namespace pyext::python {
namespace {

std::string name_of_dialect() {
    const repair::CythonDialect dialect = repair::note_cython_dialect(current_attempt());
    return dialect == repair::CythonDialect::before_3  ? "0.29"
           : dialect == repair::CythonDialect::since_3 ? "3"
                                                       : "";
}

void note_cython_error(const std::string& place, const Text<>& words, const Strings& repairs) {
    repair::Evidence failure{repair::Evidence::Kind::cython, place, words.value};
    for (const std::string& words_of_repair : repairs) {
        const auto [name, subject, has_subject] = text::partition(words_of_repair, " ");
        if (const repair::Repair* const row = repair::find(name)) {
            failure.repairs.push_back({row->id, std::string(subject)});
        }
    }
    note_evidence(failure);
}

}  // namespace

PYEXT_BINDINGS(old_cython, module) {
    using Code = const py::bytes&;
    using View = std::string_view;
    module.def("dialect", &name_of_dialect);
    module.def("before_translating", [](const std::string& source) {
        repair::note_replaced_cython_output(current_attempt(), source);
    });
    module.def("is_a_guess", [](const std::string& source) {
        return repair::is_cython_a_guess(current_attempt(), current_repairer().applied(), source);
    });
    module.def("note_error", &note_cython_error);
    module.def("note_unknown_dialect", [](const Text<>& error, const std::string& difference) {
        note_evidence(repair::unknown_dialect(error.value, difference));
    });
    module.def("language_level", [](Code code) { return repair::language_level_of(View(code)); });
    module.def("suspected_directives", [](Code shipped, Code made) {
        return repair::suspected_directives(View(shipped), View(made));
    });
    module.def("confirmed_directives", [](Code shipped, Code before, Code after) {
        return repair::confirmed_directives(View(shipped), View(before), View(after));
    });
    module.def("difference_in_meaning", [](Code one, Code other) {
        return repair::difference_in_meaning(View(one), View(other));
    });
}

}  // namespace pyext::python
