#include "store/store.hpp"

#include "store/local_store.hpp"

namespace pyext::store {

std::shared_ptr<Store> open_cache(const settings::Settings& settings, Warnings warnings) {
    const auto folder = settings.cache_directory();
    if (!folder || settings.no_cache) {
        return nullptr;
    }
    return std::make_shared<LocalStore>(*folder, cache_size_limit(settings), warnings);
}

std::uint64_t cache_size_limit(const settings::Settings& settings) {
    constexpr std::uint64_t megabyte = 1'000'000;
    return settings.cache_size.value_or(5000) * megabyte;
}

}  // namespace pyext::store
