#include <gmock/gmock.h>

#include "store/digest.hpp"
#include "store/local_store.hpp"
#include "store/remote/remote_store.hpp"
#include "support/scratch.hpp"

namespace pyext::store {
namespace {

// The first key of RFC 8032's test vectors.
constexpr std::string_view secret_pem =
    "-----BEGIN PRIVATE KEY-----\n"
    "MC4CAQAwBQYDK2VwBCIEIJ1hsZ3v/VpguoRK9JLsLMREScVpezJpGXA7rAMcrn9g\n"
    "-----END PRIVATE KEY-----\n";
constexpr std::string_view public_pem =
    "-----BEGIN PUBLIC KEY-----\n"
    "MCowBQYDK2VwAyEA11qYAYKxCrfVS/7TyWQHOg7hcvPapiMlrwIaaPcHURo=\n"
    "-----END PUBLIC KEY-----\n";

Keys keys_from(const testing::Scratch& scratch, const char* variable, std::string_view pem) {
    scratch.write("key.pem", pem);
    return Keys::read(settings::Settings(os::Environment{{variable, "key.pem"}}));
}

TEST(Signatures, CoverEveryByteOfAnEntry) {
    const testing::Scratch scratch;
    const Signatures writer(keys_from(scratch, "PYEXT_REMOTE_CACHE_SIGNING_KEY", secret_pem));
    const Signatures reader(keys_from(scratch, "PYEXT_REMOTE_CACHE_PUBLIC_KEY", public_pem));
    EXPECT_EQ(reader.trust(), writer.trust());
    const SignedEntry entry = writer.sign("body");
    EXPECT_TRUE(reader.is_trusted(entry));
    EXPECT_FALSE(reader.is_trusted({"bodx", entry.signer, entry.signature}));
    EXPECT_FALSE(reader.is_trusted({entry.body, entry.signer, ""}));
    EXPECT_FALSE(reader.is_trusted({entry.body, "", entry.signature}));
    EXPECT_FALSE(reader.is_trusted(Signatures({.secret = std::string(32, 'x')}).sign("body")));
}

TEST(Keys, AreReadAsEditorsAndSecretStoresLeaveThem) {
    const testing::Scratch scratch;
    const auto read = [&](const std::string& pem) {
        return keys_from(scratch, "PYEXT_REMOTE_CACHE_PUBLIC_KEY", pem).trusted;
    };
    const std::string pem(public_pem);
    const std::string key = read(pem).at(0);
    EXPECT_EQ(read("\xef\xbb\xbf" + text::replace(pem, "\n", "\r\n")), Strings{key});
    EXPECT_EQ(read(text::replace(pem, "\n", " ")), Strings{key});
    EXPECT_EQ(read("# old\n" + pem + "\n# new\n" + pem), (Strings{key, key}));
    EXPECT_THROW(read(std::string(secret_pem)), Error);
    EXPECT_THROW(read(pem + text::replace(pem, "MCow", "MCox")), Error);
}

TEST(SharedFormat, RefusesAnotherKeysEntryAndNamesThatArePaths) {
    EXPECT_TRUE(decode_body("a", encode_body("a", {})));
    EXPECT_FALSE(decode_body("b", encode_body("a", {})));
    EXPECT_FALSE(decode_body("a", encode_body("a", {.outputs = {{.object = "../x"}}})));
    EXPECT_FALSE(decode_manifest(encode_manifest({{{digest_of("a"), {"../x"}}}})));
    EXPECT_FALSE(decode_manifest(encode_manifest({{{"../x", {}}}})));
}

TEST(SharedFormat, UnpacksOnlyTheSizeThatIsClaimedAndAllowed) {
    Packed packed = pack(std::string(5000, 'a'));
    EXPECT_EQ(unpack(packed, 5000), std::string(5000, 'a'));
    EXPECT_FALSE(unpack(packed, 4999));
    for (const std::uint64_t size : {4999UL, 5001UL, 1UL << 28U}) {
        packed.size = size;
        EXPECT_FALSE(unpack(packed, largest_output));
    }
}

TEST(SharedFormat, StillReadsItsFirstVersion) {
    using namespace std::string_view_literals;
    const std::string_view index =
        "pyext shared 1\012\001Xpyext s"
        "hared entry 1\012\003key\001n\006\013\001\006"
        "\000\371\377record\000\001\006\013\001\006\000\371\377output"
        "\000bc5ab2c30679ac26a67786b"
        "2dc626599 \327Z\230\001\202\261\012\267\325K\376\323\311d"
        "\007:\016\341r\363\332\246#%\257\002\032h\367\007Q\032@\266\274@\006W"
        "\217\213\012\326[\333\357\334\003~\210\345\362\221\372\352\252\235g4\035\207U\300"
        "\342\023\360q\342c/Rx\012\224\2069\014\275\346\257|]\376\207s\344\014"
        "\014\002\255\260\003\324\206n\210~\0125124ac04c59e1"
        "616e83aaa0f6b347d2458775"
        "ee0a6f43411d31f6a6563023"
        "950a4f1006f9ed07f2adf4be"
        "8de6630de26"sv;
    const testing::Scratch scratch;
    const SignedEntry variant = decode_index(index).value().at(0);
    EXPECT_TRUE(Signatures(keys_from(scratch, "PYEXT_REMOTE_CACHE_PUBLIC_KEY", public_pem))
                    .is_trusted(variant));
    const Signatures writer(keys_from(scratch, "PYEXT_REMOTE_CACHE_SIGNING_KEY", secret_pem));
    EXPECT_EQ(writer.sign(variant.body).signature, variant.signature);
    EXPECT_EQ(unpack(decode_body("key", variant.body).value().record, 100), "record");
}

TEST(Endpoint, FollowsAmazonsVariablesAndFiles) {
    const testing::Scratch scratch;
    EXPECT_EQ(Endpoint::of("s3://b/a b", {}).url, "https://b.s3.us-east-1.amazonaws.com/a%20b/");
    EXPECT_EQ(Endpoint::of("s3://b.c", {{"AWS_REGION", "eu-west-1"}}).url,
              "https://s3.eu-west-1.amazonaws.com/b.c/");
    scratch.write(".aws/config",
                  "\xef\xbb\xbf[profile ci]\r\nregion=r\r\ns3 =\r\n  region = nested\r\n"
                  "endpoint_url = http://h:9/\r\n");
    scratch.write(".aws/credentials", "[ci]\nAWS_ACCESS_KEY_ID = a\naws_session_token = t==\n");
    os::Environment variables = {{"HOME", scratch.path()}, {"AWS_PROFILE", "ci"}};
    const Endpoint endpoint = Endpoint::of("s3://b", variables);
    EXPECT_EQ((Strings{endpoint.url, endpoint.region, endpoint.access_key, endpoint.session_token}),
              (Strings{"http://h:9/b/", "r", "a", "t=="}));
    variables["AWS_PROFILE"] = "none";
    EXPECT_THROW(static_cast<void>(Endpoint::of("s3://b", variables)), Error);
    variables["AWS_ACCESS_KEY_ID"] = "given";
    EXPECT_EQ(Endpoint::of("s3://b", variables).access_key, "given");
}

/// The seconds that pass until uploads are given up too; 60 if they are not.
double seconds_allowed(double each_wait, double bytes_per_second, int threads) {
    constexpr double tick = 0.01;
    WaitBudget budget;
    WaitBudget::Moment start;
    WaitBudget::Moment now;
    while (now.seconds < 60 && budget.allows_uploads()) {
        now = {now.seconds + tick, now.bytes + static_cast<std::uint64_t>(bytes_per_second * tick)};
        for (int thread = 0; thread < threads; ++thread) {
            budget.charge(start, now);
        }
        start = now.seconds - start.seconds >= each_wait ? now : start;
    }
    return now.seconds;
}

TEST(WaitBudget, EndsWithinTwoSecondsUnlessTheServerIsQuick) {
    for (const double each_wait : {0.06, 0.5, 100.0}) {
        EXPECT_NEAR(seconds_allowed(each_wait, 0, 1), 1.7, 0.1);
        EXPECT_NEAR(seconds_allowed(each_wait, 0, 8), 1.7, 0.1);
        EXPECT_LT(seconds_allowed(each_wait, 100e3, 1), 2);
        EXPECT_GE(seconds_allowed(each_wait, 2e6, 1), 60);
    }
    EXPECT_GE(seconds_allowed(0.03, 0, 1), 60);
}

TEST(RemoteStore, KeepsTheVariantsOfSeveralWriters) {
    const testing::Scratch scratch;
    LocalStore local("local");
    const settings::Settings settings(
        os::Environment{{"PYEXT_REMOTE_CACHE", "shared"}, {"PYEXT_REMOTE_CACHE_WRITE", "1"}});
    const auto open = [&] {
        return RemoteStore::open(settings, {}, local, {"p", "c"}, [] { return false; });
    };
    const std::string key = digest_of("key");
    for (const char* const name : {"one", "two", "one"}) {
        open()->upload({.key = key, .name = name, .record = name, .is_new = true});
    }
    EXPECT_THAT(open()->look_up(key).entries,
                ::testing::ElementsAre(::testing::Field(&SharedEntry::name, "one"),
                                       ::testing::Field(&SharedEntry::name, "two")));
}

}  // namespace
}  // namespace pyext::store
