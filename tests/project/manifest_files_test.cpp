#include "project/files/manifest_files.hpp"

#include <gtest/gtest.h>

#include "support/scratch.hpp"

namespace pyext::project {
namespace {

TEST(ManifestFiles, AreHandWrittenUnlessMarked) {
    const testing::Scratch scratch;
    EXPECT_FALSE(is_hand_written_manifest("MANIFEST"));
    scratch.write("MANIFEST", "a.py\n");
    EXPECT_TRUE(is_hand_written_manifest("MANIFEST"));
    scratch.write("MANIFEST", std::string(generated_manifest_line) + "\r\na.py\r\n");
    EXPECT_FALSE(is_hand_written_manifest("MANIFEST"));
}

TEST(ManifestFiles, LetterCaseCounts) {
    const testing::Scratch scratch;
    scratch.write("Manifest.in");
    EXPECT_TRUE(exists_as_spelled("./Manifest.in"));
    EXPECT_FALSE(exists_as_spelled("MANIFEST.in"));
    EXPECT_EQ(other_spelling_of("MANIFEST.in"), "Manifest.in");
    EXPECT_EQ(other_spelling_of("Manifest.in"), std::nullopt);
}

}  // namespace
}  // namespace pyext::project
