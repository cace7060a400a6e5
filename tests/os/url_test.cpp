#include "os/url.hpp"

#include <gtest/gtest.h>

namespace pyext {

TEST(Url, SplitsAndJoinsAgain) {
    const Url url("Git+SSH://me@host:22/a%20b@v1?x=1#y?z");
    EXPECT_EQ(url.scheme, "git+ssh");
    EXPECT_EQ(url.authority, "me@host:22");
    EXPECT_EQ(url.path, "/a%20b@v1");
    EXPECT_EQ(url.query, "?x=1");
    EXPECT_EQ(url.fragment, "#y?z");
    for (const char* const spelled : {"", "s3://b", "http://h?#", "file:///a", "a#b", "://a"}) {
        EXPECT_EQ(Url(spelled).str(), spelled);
    }
}

TEST(Url, APathHasNoScheme) {
    for (const char* const spelled : {"/srv/a://b", "cache", "git@host:a/b", "C:x"}) {
        EXPECT_EQ(Url(spelled).scheme, "");
        EXPECT_EQ(Url(spelled).path, spelled);
    }
}

TEST(Url, IsShownWithoutSecrets) {
    EXPECT_EQ(Url("https://me:secret@host/a?token=1#b").redacted(), "https://host/a");
    EXPECT_EQ(Url("https://me:s/e?c#r@et@host/a").redacted(), "https://host/a");
    EXPECT_EQ(Url("/srv/me@work#1").redacted(), "/srv/me@work#1");
}

TEST(Url, NamesAnyFile) {
    const std::string file = "/a b/100%/#?\xc3\xa9\xff";
    EXPECT_EQ(Url::of_file(file).str(), "file:///a%20b/100%25/%23%3F%C3%A9%FF");
    EXPECT_EQ(Url::of_file(file).local_path(), file);
    EXPECT_EQ(Url("file://localhost/a#egg=b").local_path(), "/a");
    EXPECT_EQ(Url("file:../a%20b").local_path(), "../a b");
    EXPECT_FALSE(Url("https://host/file:a").local_path());
    EXPECT_FALSE(Url("/a").local_path());
}

TEST(Url, DecodesOnlyWholeEscapes) {
    EXPECT_EQ(Url::decode("%2f%2F%2541+"), "//%41+");
    EXPECT_EQ(Url::decode("%zz %4g %-1 %00 %4"), "%zz %4g %-1 %00 %4");
}

TEST(Url, FindsAParameterByItsWholeName) {
    EXPECT_EQ(Url("a://h?rev=1&subdirectory=a%2Fb#c").parameter("subdirectory"), "a/b");
    EXPECT_EQ(Url("a://h#egg=x&subdirectory=a").parameter("subdirectory"), "a");
    EXPECT_EQ(Url("a://h#no-subdirectory=a").parameter("subdirectory"), "");
}

}  // namespace pyext
