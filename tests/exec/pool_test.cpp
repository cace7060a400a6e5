#include "exec/schedule/pool.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <deque>
#include <thread>

#include "support/scratch.hpp"

namespace pyext::exec {
namespace {

constexpr auto real_work = Pool::Urgency::real;
constexpr auto guesswork = Pool::Urgency::guess;

/// Starts jobs until the pool refuses one, and counts them.
std::size_t fill(Pool& pool, std::deque<Pool::Slot>& slots, Pool::Urgency urgency,
                 std::uint64_t memory = 0) {
    std::size_t count = 0;
    while (slots.emplace_back(pool, urgency).try_take(memory)) {
        ++count;
    }
    slots.pop_back();
    return count;
}

TEST(Pool, GuessesNeverTakeTheLastSlot) {
    Pool pool;
    pool.resize(3);
    std::deque<Pool::Slot> slots;
    EXPECT_EQ(fill(pool, slots, guesswork), 2);
    slots.front().promote();
    EXPECT_EQ(fill(pool, slots, guesswork), 1);
    EXPECT_EQ(fill(pool, slots, real_work), 0);
}

TEST(Pool, BookingsKeepGuessesOut) {
    Pool pool;
    pool.resize(3);
    Pool::Slot first(pool, real_work);
    const Pool::Slot second(pool, real_work);
    std::deque<Pool::Slot> slots;
    EXPECT_EQ(fill(pool, slots, guesswork), 1);
    first.release();
    EXPECT_EQ(fill(pool, slots, guesswork), 1);
}

TEST(Pool, HoldsJobsBackWhenMemoryIsShortButAlwaysRunsOne) {
    Pool pool([] { return 1000; });
    pool.resize(8);
    std::deque<Pool::Slot> slots;
    EXPECT_EQ(fill(pool, slots, real_work, 400), 2);
    EXPECT_EQ(fill(pool, slots, real_work, 100), 2);
    slots.clear();
    EXPECT_EQ(fill(pool, slots, real_work, 5000), 1);
}

TEST(Pool, BacksOffAndRunsAKilledJobAlone) {
    Pool pool;
    pool.resize(4);
    pool.back_off();
    Cancel cancel;
    Pool::Slot killed(pool, real_work);
    killed.take_alone(cancel);
    std::deque<Pool::Slot> slots;
    EXPECT_EQ(fill(pool, slots, real_work), 0);
    killed.release();
    EXPECT_EQ(fill(pool, slots, real_work), 2);
}

TEST(Pool, SharesSlotsThroughAJobserver) {
    const testing::Scratch scratch;
    const std::string fifo = scratch.path() + "/fifo";
    Jobserver server = Jobserver::serve(fifo);
    server.add_slots(2);
    for (const std::string& option : {server.option(), "--jobserver-auth=fifo:" + fifo}) {
        Pool client;
        client.resize(8);
        client.join(Jobserver::join("-k -j3 " + option + " -- A=1").value());
        std::deque<Pool::Slot> joined;
        EXPECT_EQ(fill(client, joined, real_work), 3);
        EXPECT_FALSE(server.hold(1));
        joined.clear();
        EXPECT_TRUE(server.hold(2));
        server.hold(0);
    }
}

TEST(Jobserver, IgnoresAddressesThatAreNoPipe) {
    const testing::Scratch scratch;
    scratch.write("file");
    for (const char* flags :
         {"", "-j4", "--jobserver-auth=fifo:file", "--jobserver-auth=fifo:absent",
          "--jobserver-auth=900,901", "--jobserver-auth=-2,-2"}) {
        EXPECT_FALSE(Jobserver::join(flags)) << flags;
    }
}

TEST(Pool, ThreadsNeverExceedItsSize) {
    Pool pool;
    pool.resize(3);
    std::atomic<int> running = 0;
    std::atomic<bool> has_exceeded = false;
    {
        std::vector<std::jthread> threads;
        for (const auto urgency :
             {real_work, real_work, real_work, real_work, guesswork, guesswork}) {
            threads.emplace_back([&, urgency] {
                Cancel cancel;
                for (int round = 0; round < 50; ++round) {
                    Pool::Slot slot(pool, urgency);
                    slot.take(0, cancel);
                    if (++running > 3) {
                        has_exceeded = true;
                    }
                    std::this_thread::yield();
                    --running;
                }
            });
        }
    }
    EXPECT_FALSE(has_exceeded);
}

}  // namespace
}  // namespace pyext::exec
