#include "toolchain/probes.hpp"

#include <fmt/format.h>

namespace pyext::toolchain {

std::string function_call_program(std::string_view function, const Strings& headers) {
    std::string preamble;
    for (const std::string& header : headers) {
        preamble += fmt::format("#include \"{}\"\n", header);
    }
    if (headers.empty()) {
        preamble = fmt::format("#if defined(__cplusplus)\nextern \"C\"\n#endif\nchar {}(void);\n",
                               function);
    }
    return fmt::format("{}int main(int argc, char **argv) {{ {}(); return 0; }}\n", preamble,
                       function);
}

std::string function_use_program(std::string_view function, FunctionUse use) {
    const std::string declaration = use.declare ? fmt::format("int {}();\n", function) : "";
    return fmt::format("{}int main() {{ {}{}; }}\n", declaration, function, use.call ? "()" : "");
}

std::string program_with_headers(std::string_view body, const Strings& headers) {
    std::string program;
    for (const std::string& header : headers) {
        program += fmt::format("#include <{}>\n", header);
    }
    return fmt::format("{}{}{}{}", program, headers.empty() ? "" : "\n", body,
                       body.ends_with('\n') ? "" : "\n");
}

}  // namespace pyext::toolchain
