#include "commands/egg/egg.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "archive/wheel_writer.hpp"
#include "commands/wheel/staging.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::commands {

Strings egg_files(const std::string& staging, const Strings& suffixes) {
    Strings names;
    for (archive::ZipMember& member : archive::in_wheel_order(staged_members(staging))) {
        const std::string name = text::lower(member.name);
        if (std::ranges::any_of(suffixes, [&](const auto& end) { return name.ends_with(end); })) {
            names.push_back(std::move(member.name));
        }
    }
    return names;
}

std::string egg_stub(std::string_view resource) {
    return fmt::format(R"py(def _replace_with_compiled_module():
    import os, sys, tempfile
    from importlib import util

    name = {0}
    content = __loader__.get_data(os.path.join(os.path.dirname(__file__), name))
    with tempfile.NamedTemporaryFile(suffix=name) as copy:
        copy.write(content)
        copy.flush()
        spec = util.spec_from_file_location(__name__, copy.name)
        sys.modules[__name__] = module = util.module_from_spec(spec)
        spec.loader.exec_module(module)


_replace_with_compiled_module()
)py",
                       text::quoted(resource));
}

void remove_egg_sources(const std::string& staging) {
    for (const std::string& name : egg_files(staging, {".py", ".pyc"})) {
        if (name.starts_with("EGG-INFO/")) {
            continue;
        }
        const std::string file = path::join(staging, name);
        const std::string folder = path::dirname(file);
        if (name.ends_with(".py")) {
            os::remove_tree(file);
        } else if (path::basename(folder) == "__pycache__") {
            const std::string untagged =
                path::without_extension(path::without_extension(path::basename(name)));
            os::rename(file, path::join(path::dirname(folder), untagged + ".pyc"));
        }
    }
}

bool needs_real_files(const Strings& symbols) {
    const auto mentions = [&](const Strings& names) {
        return std::ranges::find_first_of(symbols, names) != symbols.end();
    };
    return mentions({"__file__", "__path__"}) ||
           (mentions({"inspect"}) &&
            mentions({"findsource", "getabsfile", "getcomments", "getfile", "getframeinfo",
                      "getinnerframes", "getouterframes", "getsource", "getsourcefile",
                      "getsourcelines", "stack", "trace"}));
}

}  // namespace pyext::commands
