#include "port/packages/memo.hpp"

#include <ctime>

#include "store/digest.hpp"
#include "store/encoding.hpp"

namespace pyext::port {
namespace {

constexpr std::string_view memo_tag = "pyext port 1";
constexpr std::uint64_t memo_seconds = 3600;

}  // namespace

Memo::Memo(const settings::Settings& settings, std::optional<std::string> key)
    : store_(key ? store::open_cache(settings, store::Warnings::silent) : nullptr),
      key_(std::move(key).value_or("")),
      started_(static_cast<std::uint64_t>(std::time(nullptr))) {
    const std::string bytes = store_ ? store_->get(store::RecordKind::port, key_) : "";
    store::Decoder decoder(memo_tag, bytes);
    const std::uint64_t started = decoder.number();
    for (std::size_t count = decoder.count(); count > 0; --count) {
        std::string question = decoder.text();
        earlier_.emplace(std::move(question), decoder.texts());
    }
    if (decoder.is_sound() && started_ - started < memo_seconds) {
        started_ = started;
    } else {
        earlier_.clear();
    }
}

const Strings* Memo::find(const Strings& question) {
    const std::string digest = store::digest_of_fields(question);
    answers_.insert(earlier_.extract(digest));
    const auto found = answers_.find(digest);
    return found == answers_.end() ? nullptr : &found->second;
}

const Strings& Memo::note(const Strings& question, Strings answer) {
    return answers_[store::digest_of_fields(question)] = std::move(answer);
}

const Strings& Memo::recall(const Strings& question, const std::function<Strings()>& ask) {
    const Strings* const known = find(question);
    return known != nullptr ? *known : note(question, ask());
}

void Memo::keep() const {
    if (!store_ || !is_successful_) {
        return;
    }
    store::Encoder encoder(memo_tag);
    encoder.number(started_);
    encoder.number(answers_.size());
    for (const auto& [question, answer] : answers_) {
        encoder.text(question);
        encoder.texts(answer);
    }
    store_->put(store::RecordKind::port, key_, std::move(encoder).seal());
}

}  // namespace pyext::port
