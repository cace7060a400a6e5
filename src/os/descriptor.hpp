#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pyext::os {

/// Owns a file descriptor. `name` is what its errors call it.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number, std::string name = {})
        : number_(number), name_(std::move(name)) {}
    Descriptor(Descriptor&& other) noexcept { *this = std::move(other); }
    Descriptor& operator=(Descriptor&& other) noexcept;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(); }

    /// open(2), always close-on-exec. Throws on failure.
    static Descriptor open(const std::string& path, int flags, unsigned mode = 0666);
    /// For reading many files once: where it is allowed, their access times are not written. On
    /// failure the result is not open, and `errno` says why.
    static Descriptor open_to_scan(const std::string& path, int flags = 0);

    [[nodiscard]] int get() const { return number_; }
    [[nodiscard]] bool is_open() const { return number_ >= 0; }
    void reset() noexcept;
    [[nodiscard]] int release() { return std::exchange(number_, -1); }

    /// One read; 0 at the end.
    [[nodiscard]] std::size_t read_some(std::span<char> buffer) const;
    [[nodiscard]] std::string read_all() const;
    void write_all(std::string_view bytes) const;

private:
    int number_ = -1;
    std::string name_;
};

struct Pipe {
    Descriptor reader;
    Descriptor writer;
};
/// Both ends are close-on-exec.
[[nodiscard]] Pipe make_pipe();

/// A path that opens this process's descriptor anew, with flags and an offset of its own. Other
/// processes of the same user can open it too.
[[nodiscard]] std::string descriptor_path(int descriptor);
[[nodiscard]] std::vector<int> open_descriptors();

/// Writes everything to a descriptor that someone else owns. False, with errno set, on failure.
bool write_fully(int descriptor, std::string_view bytes);

}  // namespace pyext::os
