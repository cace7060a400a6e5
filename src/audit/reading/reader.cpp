#include "audit/reading/reader.hpp"

#include "audit/reading/call_table.hpp"
#include "audit/reading/install_hooks.hpp"
#include "audit/words.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "project/legacy_table.hpp"
#include "project/python2.hpp"

namespace pyext::audit {
namespace {

constexpr std::uint64_t largest_source = std::uint64_t{4} << 20U;
constexpr std::size_t most_source_bytes = std::size_t{16} << 20U;
constexpr std::size_t longest_literal = 512;

bool is_main_test(const Node& statement) {
    const Node& test = statement["test"];
    return statement.type == "If" && test["left"].text == "__name__" && test["ops"].type == "Eq" &&
           test["comparators"].text == "__main__";
}

bool catches_failed_import(const Node& handler) {
    const auto is_wide = [](const Node& name) {
        return is_listed(name.text, "ImportError ModuleNotFoundError Exception BaseException");
    };
    const Node& caught = handler["type"];
    return handler.role == "handlers" && (caught.type.empty() || is_wide(caught) ||
                                          std::ranges::any_of(caught.children, is_wide));
}

std::vector<Message> settings_of(const Node& call, Evaluation& evaluation) {
    std::vector<Message> settings;
    if (call.type == "Call" &&
        is_listed(evaluation.name_of(call["func"]), "setuptools.setup distutils.core.setup")) {
        for (const Node* const keyword : call.all("keywords")) {
            const Node& value = (*keyword)["value"];
            Strings fields{keyword->text};
            extend(fields, evaluation.items_of(value).value_or(Strings{evaluation.text_of(value)}));
            settings.push_back({.kind = Kind::setting, .fields = std::move(fields)});
        }
    }
    return settings;
}

}  // namespace

std::string Reader::quote(const std::string& file) {
    const os::FileStatus found = os::status(file);
    if (found.type != os::FileType::regular || !path::is_within(path::real(file), tree_)) {
        return {};
    }
    const Origin origin{{path::relative(file, project_), 1}, Route::reading};
    if (found.size > largest_source || bytes_ > most_source_bytes) {
        send_({Kind::unread, origin, {"it is past the limit on what is read"}});
        return {};
    }
    std::string source = os::read_file(file);
    bytes_ += source.size();
    send_({Kind::source, origin, {source}});
    return source;
}

void Reader::read(const std::string& file, bool is_script) {
    if (!files_.insert(file).second) {
        return;
    }
    Module& module = modules_.emplace_back(Module{file, path::relative(file, project_), is_script});
    const std::string folder = path::dirname(file);
    module.is_in_package = folder != project_ && os::exists(path::join(folder, "__init__.py"));
    std::string source = quote(file);
    if (postpones_ && !is_script) {
        postponed_.emplace_back(&module, std::move(source));
    } else {
        analyse(module, source);
    }
}

bool Reader::stop_postponing() {
    postpones_ = false;
    return !postponed_.empty();
}

void Reader::read_postponed() {
    for (const auto& [module, source] : std::exchange(postponed_, {})) {
        analyse(*module, source);
    }
}

void Reader::analyse(Module& module, const std::string& source) {
    try {
        module.tree = parse_(source);
    } catch (const BadSyntax& fault) {
        const Origin origin{{module.name, fault.line}, Route::reading};
        const auto construct = project::python2_syntax(fault.text);
        send_(
            {construct ? Kind::python2 : Kind::unread, origin, {construct.value_or(fault.reason)}});
        return;
    }
    module.hooks = find_install_hooks(module.tree, module.bindings.emplace(module.tree));
    work_.push_back({&module, &module.tree});
    finish_work();
}

/// A queue, since a chain of imports or calls may be longer than the stack allows.
void Reader::finish_work() {
    if (std::exchange(is_working_, true)) {
        return;
    }
    for (; !work_.empty(); work_.pop_front()) {
        visit(*work_.front().module, *work_.front().node, Route::reading);
    }
    is_working_ = false;
}

Strings Reader::files_of(const std::string& module, const Strings& folders) const {
    Strings files;
    for (std::string folder : folders.empty() ? search_path_ : folders) {
        for (const std::string& step : text::split(module, ".")) {
            folder = step.empty() ? folder : path::join(folder, step);
            const std::string package = path::join(folder, "__init__.py");
            for (const std::string& file : {package, folder + ".py"}) {
                if (os::is_file(file) && path::is_within(path::real(file), tree_)) {
                    files.push_back(path::real(file));
                    break;
                }
            }
        }
        if (!files.empty()) {
            break;
        }
    }
    return files;
}

void Reader::read_backend(const std::string& module, const Strings& folders) {
    extend(search_path_, folders);
    for (const char* const kind : {"wheel", "sdist", "editable"}) {
        for (const char* const step : {"", "get_requires_for_", "prepare_metadata_for_"}) {
            mention(std::string(step) + "build_" + kind);
        }
    }
    for (const std::string& file : files_of(module, folders)) {
        read_module(file);
    }
    finish_work();
}

void Reader::mention(const std::string& name) {
    if (mentioned_.insert(name).second) {
        const auto [first, last] = unmentioned_.equal_range(name);
        std::for_each(first, last, [this](const auto& entry) { work_.push_back(entry.second); });
        unmentioned_.erase(name);
    }
}

void Reader::visit(const Module& module, const Node& node, Route route) {
    const auto origin = [&] { return Origin{{module.name, node.line, node.last_line}, route}; };
    if (node.type == "Name" || node.type == "Attribute" || node.type == "alias") {
        mention(node.text);
    }
    if (node.type == "Import" || node.type == "ImportFrom") {
        visit_import(module, node, origin());
    } else if (node.type == "Text" || node.type == "keyword") {
        if (!node.text.empty() && node.text.size() <= longest_literal) {
            send_({Kind::literal, origin(), {node.text, branches_ > 0 ? "branch" : ""}});
        }
    } else if (node.type == "Try" && std::ranges::any_of(node.children, catches_failed_import)) {
        const auto body = node.all("body");
        send_({Kind::guard, {{module.name, node.line, body.back()->last_line}, route}});
        send_({Kind::guard,
               {{module.name, body.back()->last_line + 1, node.last_line}, route},
               {"fallback"}});
    } else if (node.type == "ClassDef" && module.hooks.contains(node.text)) {
        route = Route::install_hook;
        send_({Kind::install_hook,
               {{module.name, node.line}, route},
               {module.hooks.at(node.text), node.text}});
    } else if (is_listed(node.type, "Call Subscript Compare Attribute")) {
        visit_expression(module, node, origin());
    }
    const int depth = node.type == "If" && !is_main_test(node) ? 1 : 0;
    branches_ += depth;
    for (const Node& child : node.children) {
        const bool is_top = !module.is_script && &node == &module.tree;
        if (is_top && child.is_definition() && !mentioned_.contains(child.text)) {
            unmentioned_.emplace(child.text, Work{&module, &child});
        } else if (!is_top || !is_main_test(child)) {
            visit(module, child, route);
        }
    }
    branches_ -= depth;
}

void Reader::visit_import(const Module& module, const Node& node, const Origin& origin) {
    std::string folder = module.file;
    for (int level = 0; level < node.level; ++level) {
        folder = path::dirname(folder);
    }
    const Strings folders = node.level > 0 ? Strings{folder} : Strings();
    const auto tell = [&](const std::string& name, const Strings& taken) {
        Strings files = files_of(name, folders);
        const bool is_local = !files.empty() || node.level > 0;
        for (const std::string& item : module.is_in_package ? Strings() : taken) {
            extend(files, files_of(name + "." + item, folders));
        }
        for (const std::string& file : module.is_in_package ? Strings() : files) {
            read_module(file);
        }
        Strings fields{name, is_local || !files.empty() ? "project" : "other"};
        extend(fields, taken);
        send_({Kind::import, origin, std::move(fields)});
    };
    Strings names;
    for (const Node& name : node.children) {
        names.push_back(name.text);
    }
    if (node.type == "ImportFrom") {
        tell(node.text, names);
        return;
    }
    for (const std::string& name : names) {
        tell(name, {});
    }
}

void Reader::visit_expression(const Module& module, const Node& node, const Origin& origin) {
    if (node.type == "Call" && node.last_line > node.line) {
        send_({Kind::call, origin});
    }
    Evaluation evaluation(*module.bindings);
    std::set<std::pair<Kind, Strings>> effects;
    do {
        if (node.type == "Attribute") {
            const std::string name = evaluation.name_of(node);
            const project::LegacyApi* const api = project::find_legacy_api(name);
            if (api != nullptr && api->name == name && text::contains(name, ".")) {
                effects.emplace(Kind::dropped, Strings{name});
            }
            continue;
        }
        if (evaluation.is_decoder(node)) {
            effects.emplace(Kind::decoder, Strings());
        }
        for (const auto& list : {effects_of(node, evaluation), settings_of(node, evaluation)}) {
            for (const Message& effect : list) {
                effects.emplace(effect.kind, effect.fields);
            }
        }
    } while (evaluation.next_round());
    for (const auto& [kind, fields] : effects) {
        send_({kind, origin, fields});
    }
}

}  // namespace pyext::audit
