#include "audit/recording/message.hpp"

#include <gmock/gmock.h>

#include <climits>
#include <random>

namespace pyext::audit {
namespace {

struct Inbox {
    std::vector<Message> messages{};
    MessageReader decoder{[this](Message message, pid_t /*process*/, pid_t /*thread*/) {
        messages.push_back(std::move(message));
    }};
};

TEST(Messages, SurviveAnyBytesAndAnyCutting) {
    std::mt19937 random(7);  // NOLINT(*-random-generator-seed): the test must repeat
    const std::string alphabet("\t\n\\tn .+1\0\xff", 11);
    for (int round = 0; round < 200; ++round) {
        Message sent{Kind::run, {{"a\tb.py", 3, 4}, Route::library}, Strings(random() % 4)};
        for (std::string& field : sent.fields) {
            field.resize(random() % 6000);
            std::ranges::generate(field, [&] { return alphabet[random() % alphabet.size()]; });
        }
        Inbox inbox;
        const std::string bytes = text::join(encode(sent, 1, 2), "");
        const std::size_t step = 1 + (random() % 5000);
        for (std::size_t at = 0; at < bytes.size(); at += step) {
            inbox.decoder.feed(std::string_view(bytes).substr(at, step));
        }
        ASSERT_EQ(inbox.messages.size(), 1U);
        EXPECT_EQ(inbox.messages[0].fields, sent.fields);
        EXPECT_EQ(inbox.messages[0].origin.place.file, "a\tb.py");
        EXPECT_FALSE(inbox.decoder.has_met_noise());
    }
}

TEST(Messages, OfTwoThreadsMayAlternate) {
    const Strings one = encode({.fields = {std::string(9000, 'a')}}, 1, 1);
    const Strings other = encode({.fields = {std::string(9000, 'b')}}, 1, 2);
    Inbox inbox;
    for (std::size_t index = 0; index < one.size(); ++index) {
        EXPECT_LE(one[index].size(), std::size_t{PIPE_BUF});
        inbox.decoder.feed(one[index] + other[index]);
    }
    ASSERT_EQ(inbox.messages.size(), 2U);
    EXPECT_EQ(inbox.messages[1].field(0), std::string(9000, 'b'));
}

TEST(Messages, ComeThroughAfterNoise) {
    for (const std::string& noise :
         Strings{"noise\n", "1 1 . 999\t0\t0\t0\t\n", "1 1 . 0\t0\t-1\t0\t\n",
                 std::string(99999, 'x') + "\n"}) {
        Inbox inbox;
        inbox.decoder.feed(noise + encode({}, 1, 1).front());
        EXPECT_TRUE(inbox.decoder.has_met_noise());
        EXPECT_EQ(inbox.messages.size(), 1U);
    }
}

}  // namespace
}  // namespace pyext::audit
