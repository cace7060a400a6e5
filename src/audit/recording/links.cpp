#include "audit/recording/links.hpp"

#include "audit/rules/programs.hpp"
#include "audit/words.hpp"
#include "os/path.hpp"

namespace pyext::audit {

Links::Links(const Recording& recording) {
    for (const Fact& fact : recording.all(Kind::command)) {
        add(fact, fact.fields_from(1));
    }
    for (const Fact& fact : recording.all(Kind::run)) {
        if (fact.is_from_kernel && !fact.is_engines &&
            (is_listed(fact.program, "ar *-ar go") ||
             purpose_of(fact.program, fact.fields) == Purpose::compiler)) {
            has_foreign_link_ |= fact.is_nested || fact.program == "go";
            makers_.emplace("a.out", &fact);
            add(fact, fact.fields);
        }
    }
}

void Links::add(const Fact& command, const Strings& argv) {
    for (std::size_t index = 1; index < argv.size(); ++index) {
        if (argv[index - 1] == "-o" || (index == 2 && argv[0].ends_with("ar"))) {
            makers_.emplace(path::basename(argv[index]), &command);
        }
    }
}

const Fact* Links::maker_of(const std::string& file) const {
    const auto found = makers_.find(path::basename(file));
    return found == makers_.end() ? nullptr : found->second;
}

}  // namespace pyext::audit
