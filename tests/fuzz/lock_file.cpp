// Input: a uv.lock or a pylock.toml.

#include "fuzz/checks.hpp"
#include "fuzz/tree.hpp"
#include "os/files.hpp"
#include "sources/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext;
    fuzz::enter_sample_tree();
    os::write_file("lock", fuzz::as_text(data, size));
    const auto holds = [](const standards::Marker& marker) { return marker.str().size() % 2 == 0; };
    fuzz::accepts([&] {
        for (const auto& target : sources::read_lock_file("lock", holds)) {
            // That verdict is a pass, so it needs a wheel to stand on.
            fuzz::require(target.kind != sources::Target::Kind::no_sdist || !target.wheels.empty());
        }
    });
    return 0;
}
