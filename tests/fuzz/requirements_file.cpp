// Input: a requirements file. It may include itself, as `list` or from a server.

#include "fuzz/checks.hpp"
#include "fuzz/tree.hpp"
#include "os/files.hpp"
#include "sources/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext;
    const std::string input(fuzz::as_text(data, size));
    // It could name a device that never ends, or never answers.
    if (text::contains(input, "dev") || text::contains(input, "proc")) {
        return 0;
    }
    fuzz::enter_sample_tree();
    os::write_file("list", input);
    const sources::ListContext context{[&](const std::string&) { return std::string(input); }};
    const auto holds = [](const standards::Marker& marker) { return marker.str().size() % 2 == 0; };
    fuzz::accepts([&] {
        for (const auto& target : sources::read_requirements_file("list", holds, context)) {
            fuzz::require(target.named_at.line > 0);
        }
    });
    return 0;
}
