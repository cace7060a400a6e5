#include "audit/links.hpp"

#include "audit/programs.hpp"
#include "audit/words.hpp"
#include "os/path.hpp"

namespace pyext::audit {

Links::Links(const Record& record) {
    for (const Fact& fact : record.all(Kind::command)) {
        add(fact.fields_from(1));
    }
    for (const Fact& fact : record.all(Kind::run)) {
        if (fact.is_from_kernel && !fact.is_engines &&
            (is_listed(fact.program, "ar *-ar go") ||
             purpose_of(fact.program, fact.fields) == Purpose::compiler)) {
            has_foreign_link_ |= fact.is_nested || fact.program == "go";
            names_.emplace("a.out");
            add(fact.fields);
        }
    }
}

void Links::add(const Strings& argv) {
    for (std::size_t index = 1; index < argv.size(); ++index) {
        if (argv[index - 1] == "-o" || (index == 2 && argv[0].ends_with("ar"))) {
            names_.insert(path::basename(argv[index]));
        }
    }
}

bool Links::has_made(const std::string& file) const {
    return names_.contains(path::basename(file));
}

}  // namespace pyext::audit
