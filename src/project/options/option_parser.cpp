#include "project/options/option_parser.hpp"

#include <algorithm>
#include <utility>

#include "os/error.hpp"
#include "settings/table.hpp"

namespace pyext::project {
namespace {

void check_option_row(const OptionRow& row) {
    const std::string name = row.name();
    const auto is_allowed = [](char c) { return text::is_alnum(c) || c == '-'; };
    if (row.spelling.size() < 2 || !text::is_alpha(name.front()) ||
        !std::ranges::all_of(name, is_allowed)) {
        throw Error(ErrorKind::getopt, text::quoted(row.spelling) + " cannot name an option")
            .with_hint("use two or more letters, digits and dashes, starting with a letter");
    }
    if (row.letter && row.letter->size() != 1) {
        throw Error(ErrorKind::getopt, "the short form of --" + name +
                                           " must be one character or None, not " +
                                           text::quoted(*row.letter));
    }
}

class OptionReader {
public:
    OptionReader(const OptionTable& table, const Strings& arguments)
        : table_(table), arguments_(arguments) {
        for (const OptionRow& row : table.rows) {
            check_option_row(row);
            takes_value_[row.name()] = row.takes_value();
            if (row.letter) {
                by_letter_[row.letter->front()] = row.name();
            }
        }
    }

    ParsedOptions read() {
        while (has_next() && upcoming().starts_with('-') && upcoming() != "-") {
            const std::string_view word = arguments_[result_.used++];
            if (word == "--") {
                break;
            }
            if (word.starts_with("--")) {
                read_long(word.substr(2));
            } else {
                read_cluster(word.substr(1));
            }
        }
        return std::move(result_);
    }

private:
    [[nodiscard]] bool has_next() const { return result_.used < arguments_.size(); }
    [[nodiscard]] const std::string& upcoming() const { return arguments_[result_.used]; }

    void read_long(std::string_view word) {
        const auto [typed, value, has_value] = text::partition(word, "=");
        const std::string name = complete(std::string(typed));
        if (takes_value_.at(name)) {
            set_value(name, has_value ? std::string(value) : next_value(name));
        } else if (has_value) {
            throw Error(ErrorKind::argument, "--" + name + " takes no value");
        } else {
            set_flag(name);
        }
    }

    void read_cluster(std::string_view letters) {
        for (; !letters.empty(); letters.remove_prefix(1)) {
            const auto found = by_letter_.find(letters.front());
            if (found == by_letter_.end()) {
                throw Error(ErrorKind::argument,
                            "unknown option -" + text::printable(letters.substr(0, 1)));
            }
            const std::string& name = found->second;
            if (takes_value_.at(name)) {
                const std::string attached(letters.substr(1));
                set_value(name, attached.empty() ? next_value(name) : attached);
                return;
            }
            set_flag(name);
        }
    }

    [[nodiscard]] std::string complete(const std::string& typed) const {
        if (takes_value_.contains(typed)) {
            return typed;
        }
        Strings all;
        Strings matches;
        for (const auto& [name, unused] : takes_value_) {
            all.push_back(name);
            if (name.starts_with(typed)) {
                matches.push_back(name);
            }
        }
        const std::string shown = "--" + text::printable(typed);
        if (matches.empty()) {
            throw Error(ErrorKind::argument,
                        "unknown option " + shown +
                            (settings::find(typed) != nullptr
                                 ? "; pyext's own options go before the script's name"
                                 : suggestion(typed, all, "--")));
        }
        if (matches.size() > 1) {
            throw Error(ErrorKind::argument,
                        shown + " could be --" + text::join(matches, " or --"));
        }
        return matches.front();
    }

    std::string next_value(const std::string& name) {
        if (!has_next()) {
            throw Error(ErrorKind::argument, "--" + name + " needs a value");
        }
        return arguments_[result_.used++];
    }

    [[nodiscard]] const std::string& unaliased(const std::string& name) const {
        const auto alias = table_.aliases.find(name);
        return alias == table_.aliases.end() ? name : alias->second;
    }

    void set_value(const std::string& name, std::string value) {
        result_.settings.push_back({unaliased(name), std::move(value), false});
    }

    void set_flag(const std::string& typed) {
        const std::string& name = unaliased(typed);
        if (const auto cleared = table_.opposites.find(name); cleared != table_.opposites.end()) {
            result_.settings.push_back({cleared->second, 0, false});
        } else {
            // distutils counts every flag whose name is also its attribute's, not just `verbose`.
            result_.settings.push_back({name, 1, !text::contains(name, "-")});
        }
    }

    const OptionTable& table_;
    const Strings& arguments_;
    std::map<std::string, bool> takes_value_;
    std::map<char, std::string> by_letter_;
    ParsedOptions result_;
};

}  // namespace

void check_aliases(const OptionRows& rows, const OptionAliases& aliases) {
    for (const auto& [alias, target] : aliases) {
        for (const std::string& name : {alias, target}) {
            if (std::ranges::find(rows, name, &OptionRow::spelling) == rows.end()) {
                throw Error(ErrorKind::getopt, text::quoted(alias) + " cannot stand for " +
                                                   text::quoted(target) + ": there is no option " +
                                                   text::quoted(name));
            }
        }
    }
}

ParsedOptions parse_options(const OptionTable& table, const Strings& arguments) {
    return OptionReader(table, arguments).read();
}

std::string suggestion(const std::string& word, const Strings& candidates,
                       const std::string& prefix) {
    const auto nearest = text::nearest(word, candidates);
    return nearest ? "; did you mean " + text::quoted(prefix + *nearest) + "?" : "";
}

}  // namespace pyext::project
