#include "archive/zip_writer.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <zlib.h>

#include <cstdlib>
#include <ctime>
#include <random>

#include "archive/wheel_writer.hpp"
#include "os/process.hpp"
#include "support/scratch.hpp"

namespace pyext::archive {
namespace {

using testing::error_of;
using ::testing::HasSubstr;
using testing::Scratch;

std::string sample_bytes(std::size_t size, unsigned alphabet) {
    std::minstd_rand random(static_cast<unsigned>(size) + 1);
    std::string bytes(size, '\0');
    for (char& byte : bytes) {
        byte = static_cast<char>(random() % alphabet);
    }
    return bytes;
}

std::string inflated(std::string stream, std::size_t size) {
    std::string plain(size + 1, '\0');
    z_stream decoder{};
    inflateInit2(&decoder, -MAX_WBITS);
    decoder.next_in = reinterpret_cast<Bytef*>(stream.data());
    decoder.avail_in = static_cast<uInt>(stream.size());
    decoder.next_out = reinterpret_cast<Bytef*>(plain.data());
    decoder.avail_out = static_cast<uInt>(plain.size());
    EXPECT_EQ(inflate(&decoder, Z_FINISH), Z_STREAM_END);
    EXPECT_EQ(decoder.avail_in, 0);
    plain.resize(decoder.total_out);
    inflateEnd(&decoder);
    return plain;
}

/// Python's zipfile is the independent reader. `z` is the archive, whose checksums are verified.
std::string seen_by_python(const std::string& path, const std::string& expression) {
    const auto done = os::capture_output(
        {{"python3", "-Sc",
          "import sys, zipfile; z = zipfile.ZipFile(sys.argv[1]); assert not z.testzip(); "
          "print(" +
              expression + ", end='')",
          path}});
    EXPECT_EQ(done.status, 0);
    return done.output;
}

TEST(Deflate, OpenPiecesJoinWhereverTheirLastBitFalls) {
    for (const unsigned alphabet : {1U, 7U, 256U}) {
        std::string plain;
        std::string stream;
        for (std::size_t size = 0; size < 400'000; size += (size / 3) + 1) {
            const std::string piece = sample_bytes(size, alphabet);
            plain += piece;
            stream += deflate_piece(piece, default_level, Ending::open);
        }
        stream += deflate_piece("", default_level, Ending::final);
        EXPECT_TRUE(inflated(stream, plain.size()) == plain) << alphabet;
    }
}

TEST(Deflate, ParallelGivesOneStream) {
    for (const std::size_t size : {std::size_t{0}, piece_size, (2 * piece_size) + 5}) {
        const std::string plain = sample_bytes(size, 3);
        EXPECT_TRUE(inflated(deflate_parallel(plain, 1), size) == plain) << size;
    }
}

TEST(ZipWriter, StoresFoldersFilesAndBytesWithPlainModes) {
    const Scratch scratch;
    scratch.write("tool", "run", 0700);
    scratch.write("empty", "", 0600);
    write_zip("a.zip", {{"d/"}, {"d/tool", "tool"}, {"e", "empty"}, {"é", "", "text"}});
    EXPECT_EQ(seen_by_python("a.zip",
                             "ascii([(i.filename, oct(i.external_attr >> 16), z.read(i)) "
                             "for i in z.infolist()])"),
              "[('d/', '0o40755', b''), ('d/tool', '0o100755', b'run'), "
              "('e', '0o100644', b''), ('\\xe9', '0o100644', b'text')]");
}

TEST(ZipWriter, BytesDoNotDependOnThreads) {
    const Scratch scratch;
    scratch.write("big", sample_bytes((3 * piece_size) + 17, 5));
    scratch.write("even", sample_bytes(2 * piece_size, 256));
    for (const int level : {0, 1}) {
        const std::vector<ZipMember> members{{"big", "big"}, {"x", "", "x"}, {"even", "even"}};
        write_zip("one.zip", members, {.level = level, .threads = 1});
        write_zip("five.zip", members, {.level = level, .threads = 5});
        EXPECT_TRUE(os::read_file("one.zip") == os::read_file("five.zip"));
        EXPECT_EQ(seen_by_python("one.zip",
                                 "z.getinfo('big').compress_type, "
                                 "z.read('big') == open('big', 'rb').read()"),
                  level == 0 ? "0 True" : "8 True");
    }
}

TEST(ZipWriter, TimesAreUtcEvenInAnHourThatTheZoneSkips) {
    const Scratch scratch;
    const std::string header_lookalike = std::string("PK\x03\x04").append(26, 'x');
    const std::vector<ZipMember> members{{"a", "", header_lookalike}};
    const ZipOptions options{.level = 0, .time = 1'710'037'800};
    write_zip("utc.zip", members, options);
    ::setenv("TZ", "EST5EDT,M3.2.0,M11.1.0", 1);
    ::tzset();
    write_zip("local.zip", members, options);
    ::unsetenv("TZ");
    ::tzset();
    EXPECT_EQ(os::read_file("utc.zip"), os::read_file("local.zip"));
    EXPECT_EQ(seen_by_python("local.zip", "z.getinfo('a').date_time"), "(2024, 3, 10, 2, 30, 0)");
}

TEST(ZipWriter, MayHaveNoMembers) {
    const Scratch scratch;
    write_zip("a.zip", {});
    EXPECT_EQ(seen_by_python("a.zip", "z.namelist()"), "[]");
}

TEST(ZipWriter, AFailureLeavesTheEarlierArchiveAndNothingElse) {
    const Scratch scratch;
    scratch.write("out/a.zip", "earlier");
    scratch.write("grows", "short");
    const auto grow = [&] { scratch.write("grows", "much longer"); };
    EXPECT_THAT(error_of([&] {
                    write_zip("out/a.zip", {{"g", "grows"}}, {.threads = 1, .checkpoint = grow});
                }),
                HasSubstr("grows: changed while"));
    EXPECT_THAT(error_of([] { write_zip("out/a.zip", {{"m", "missing"}}); }),
                HasSubstr("missing: cannot be archived"));
    EXPECT_THAT(error_of([] { write_zip("out/a.zip", {{"caf\xe9"}}); }), HasSubstr("not UTF-8"));
    EXPECT_THAT(error_of([] { write_zip("out/a.zip", {{"a"}, {"a"}}); }),
                HasSubstr("cannot add 'a'"));
    EXPECT_EQ(os::read_file("out/a.zip"), "earlier");
    EXPECT_EQ(os::list_directory("out").size(), 1);
}

TEST(WheelWriter, OrdersMembersAndRecordsThem) {
    const Scratch scratch;
    const std::string wheel = "p-1-py3-none-any.whl";
    write_wheel(wheel, {{"p-1.dist-info/RECORD", "", "stale"},
                        {"p-1.dist-info/WHEEL"},
                        {"p-1.dist-info/licenses/L"},
                        {"p/s/a"},
                        {"p/z"},
                        {"q,\"", "", "abc"}});
    EXPECT_EQ(seen_by_python(wheel, "*z.namelist()"),
              "q,\" p/z p/s/a p-1.dist-info/licenses/L p-1.dist-info/WHEEL p-1.dist-info/RECORD");
    const std::string record = seen_by_python(wheel, "z.read('p-1.dist-info/RECORD').decode()");
    EXPECT_TRUE(
        record.starts_with("\"q,\"\"\",sha256=ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0,3\n"));
    EXPECT_TRUE(record.ends_with("\np-1.dist-info/RECORD,,\n"));
}

TEST(WheelWriter, RefusesAMalformedName) {
    EXPECT_THAT(error_of([] { write_wheel("p-1-py3-any.whl", {}); }), HasSubstr("not a valid"));
}

}  // namespace
}  // namespace pyext::archive
