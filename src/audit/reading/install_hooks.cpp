#include "audit/reading/install_hooks.hpp"

#include "audit/reading/evaluation.hpp"
#include "audit/words.hpp"

namespace pyext::audit {
namespace {

constexpr std::string_view installing_commands =
    "install develop easy_install editable_wheel install_data install_lib install_scripts "
    "install_headers install_egg_info";

struct HookSearch {
    const Bindings& bindings;
    std::unordered_map<std::string, std::string> hooks{};

    void note_entry(const std::string& command, const Node& value) {
        if (value.type == "Name" && is_listed(command, installing_commands)) {
            hooks.emplace(value.text, command);
        }
    }

    void note_base(const Node& definition, const Node& base) {
        Evaluation evaluation(bindings);
        do {
            const std::string name = evaluation.name_of(base);
            const std::string command(text::rpartition(name, ".").after);
            if (text::contains(name, ".command.") && is_listed(command, installing_commands)) {
                hooks.emplace(definition.text, command);
            }
        } while (evaluation.next_round());
    }

    void search(const Node& node) {
        if (node.type == "ClassDef") {
            for (const Node* const base : node.all("bases")) {
                note_base(node, *base);
            }
        } else if (node.type == "Dict") {
            const auto keys = node.all("keys");
            const auto values = node.all("values");
            for (std::size_t index = 0; index < std::min(keys.size(), values.size()); ++index) {
                note_entry(keys[index]->text, *values[index]);
            }
        } else if (node.type == "keyword") {
            note_entry(node.text, node["value"]);
        } else if (node.type == "Assign") {
            note_entry(node["targets"]["slice"].text, node["value"]);
        }
        for (const Node& child : node.children) {
            search(child);
        }
    }
};

}  // namespace

std::unordered_map<std::string, std::string> find_install_hooks(const Node& module,
                                                                const Bindings& bindings) {
    HookSearch search{bindings};
    search.search(module);
    return search.hooks;
}

}  // namespace pyext::audit
