#include "audit/reading/evaluation.hpp"

#include "audit/words.hpp"
#include "os/path.hpp"

namespace pyext::audit {
namespace {

constexpr std::string_view decoders =
    "base64.b16decode base64.b32decode base64.b32hexdecode base64.b64decode base64.b85decode "
    "base64.a85decode base64.z85decode base64.urlsafe_b64decode base64.standard_b64decode "
    "base64.decodebytes base64.decodestring binascii.a2b_* binascii.unhexlify bytes.fromhex "
    "bytearray.fromhex *.decompress *.decrypt marshal.loads pickle.loads urllib.parse.unquote*";
constexpr std::string_view scrambling_codecs = "rot* hex* base64* base_64 zlib* zip bz2* uu*";
constexpr std::string_view path_joiners =
    "os.path.join posixpath.join pathlib.Path pathlib.PurePath pathlib.PosixPath";
constexpr std::string_view text_keepers =
    "str os.fspath os.fsencode os.path.abspath os.path.expanduser os.path.expandvars "
    "os.path.normpath os.path.realpath urllib.request.Request urllib2.Request shlex.split";
constexpr std::string_view text_keeping_methods =
    "absolute decode encode expanduser format resolve split strip";

bool mentions_name(const Node& node, std::string_view name) {
    return (node.type == "Name" && node.text == name) ||
           std::ranges::any_of(node.children,
                               [&](const Node& child) { return mentions_name(child, name); });
}

}  // namespace

bool Evaluation::next_round() {
    constexpr std::size_t most_rounds = 32;
    steps_ = 0;
    return ++round_ < std::min(rounds_, most_rounds);
}

std::size_t Evaluation::choose(std::size_t among) {
    rounds_ = std::max(rounds_, among);
    return round_ % among;
}

const Node& Evaluation::resolve(const Node& node) {
    if (node.type == "IfExp" && may_go_on()) {
        return resolve(node[choose(2) == 0 ? "body" : "orelse"]);
    }
    const auto* const values = node.type == "Name" ? bindings_.values_of(node) : nullptr;
    if (values == nullptr || !may_go_on()) {
        return node;
    }
    const Bindings::Value& value = (*values)[choose(values->size())];
    // As in `path = expanduser(path)`, which says nothing new.
    if (value.expression == nullptr ||
        (value.expression->line <= node.line && node.line <= value.expression->last_line &&
         mentions_name(*value.expression, node.text))) {
        return node;
    }
    const Node& found = resolve(*value.expression);
    if (!value.is_item) {
        return found;
    }
    return found.is_sequence() && !found.children.empty()
               ? resolve(found.children[choose(found.children.size())])
               : Node::none();
}

std::string Evaluation::name_of(const Node& node) {
    const Node& found = resolve(node);
    if (!may_go_on()) {
        return {};
    }
    if (found.type == "Attribute") {
        const std::string owner = name_of(found["value"]);
        return is_listed(owner, "builtins __builtins__") ? found.text : owner + "." + found.text;
    }
    if (found.type != "Name") {
        return found.type == "Call" ? name_of_call(found) : std::string();
    }
    if (const auto* const values = bindings_.values_of(found)) {
        return (*values)[choose(values->size())].imported;
    }
    const Strings& starred = bindings_.starred();
    const std::size_t choice = choose(starred.size() + 1);
    return choice == 0 ? found.text : starred[choice - 1] + "." + found.text;
}

std::string Evaluation::name_of_call(const Node& call) {
    const std::string function = name_of(call["func"]);
    if (function == "importlib.import_module") {
        return text_of(call.argument(0));
    }
    if (function == "__import__") {
        const std::string module = text_of(call.argument(0));
        const bool is_innermost = !call.argument(3, "fromlist").type.empty();
        return is_innermost ? module : std::string(text::partition(module, ".").before);
    }
    if (function == "getattr") {
        const std::string owner = name_of(call.argument(0));
        const std::string attribute = text_of(call.argument(1));
        return is_listed(owner, "builtins __builtins__") ? attribute : owner + "." + attribute;
    }
    return function + "()";
}

std::string Evaluation::text_of(const Node& node) {
    constexpr std::size_t longest_text = 4096;
    const Node& found = resolve(node);
    std::string text(unknown_text);
    if (!may_go_on()) {
        return text;
    }
    // `None` and `False` stand for a command or a path that has not been found yet.
    if (found.type == "Text" ||
        (found.type == "Constant" && !is_listed(found.text, "None False"))) {
        text = found.text;
    } else if (found.type == "JoinedStr") {
        text.clear();
        for (const Node& part : found.children) {
            text += text_of(part.type == "FormattedValue" ? part["value"] : part);
        }
    } else if (found.type == "BinOp") {
        text = text_of_operation(found);
    } else if (found.type == "Call") {
        text = text_of_call(found);
    } else if (found.type == "Subscript") {
        const bool is_home =
            name_of(found["value"]) == "os.environ" && found["slice"].text == "HOME";
        text = is_home ? "~" : text;
    } else if (name_of(found) == "sys.executable") {
        text = "python";
    }
    return text.substr(0, longest_text);
}

std::string Evaluation::text_of_operation(const Node& operation) {
    const std::string& sign = operation["op"].type;
    const std::string left = text_of(operation["left"]);
    if (sign == "Add") {
        return left + text_of(operation["right"]);
    }
    if (sign == "Div") {
        return path::join(left, text_of(operation["right"]));
    }
    return sign == "Mod" ? text::replace(left, "%s", unknown_text) : std::string(unknown_text);
}

std::string Evaluation::text_of_call(const Node& call) {
    const Node& callee = call["func"];
    const std::string function = name_of(callee);
    if (is_listed(function, path_joiners)) {
        std::string joined;
        for (const Node* const step : call.all("args")) {
            joined = path::join(joined, text_of(*step));
        }
        return joined;
    }
    if (is_listed(function, text_keepers)) {
        return text_of(call.argument(0));
    }
    if (function == "pathlib.Path.home" ||
        (is_listed(function, "os.getenv os.environ.get") && call.argument(0).text == "HOME")) {
        return "~";
    }
    if (callee.type == "Attribute" && is_listed(callee.text, text_keeping_methods)) {
        return text::replace(text_of(callee["value"]), "{}", unknown_text);
    }
    return std::string(unknown_text);
}

std::optional<Strings> Evaluation::items_of(const Node& node) {
    const Node& found = resolve(node);
    if (found.type == "BinOp" && found["op"].type == "Add" && may_go_on()) {
        auto items = items_of(found["left"]);
        if (items) {
            extend(*items, items_of(found["right"]).value_or(Strings{std::string(unknown_text)}));
        }
        return items;
    }
    if (found.type == "Call" && is_listed(name_of(found["func"]), "list tuple") && may_go_on()) {
        return items_of(found.argument(0));
    }
    if (!found.is_sequence()) {
        return std::nullopt;
    }
    Strings items;
    for (const Node& item : found.children) {
        const auto spread =
            item.type == "Starred" && may_go_on() ? items_of(item["value"]) : std::nullopt;
        extend(items, spread ? *spread : Strings{text_of(item)});
    }
    return items;
}

bool Evaluation::is_decoder(const Node& node) {
    if (node.type == "Subscript") {
        return node["slice"]["step"].type == "UnaryOp" &&
               resolve(node["value"]).type == "Text";  // Written backwards.
    }
    if (node.type != "Call") {
        return false;
    }
    const std::string function = name_of(node["func"]);
    if (is_listed(function, "codecs.decode codecs.encode")) {
        return is_listed(text::lower(text_of(node.argument(1, "encoding"))), scrambling_codecs);
    }
    if (is_listed(function, "bytes bytearray")) {
        const Node& numbers = resolve(node.argument(0));
        return numbers.is_sequence() || is_listed(numbers.type, "GeneratorExp ListComp");
    }
    return is_listed(function, decoders) ||
           (node["func"].text == "join" && mentions_name(node.argument(0), "chr"));
}

bool Evaluation::is_decoded(const Node& node) {
    const Node& found = resolve(node);
    return may_go_on() &&
           (is_decoder(found) || std::ranges::any_of(found.children, [&](const Node& child) {
                return is_decoded(child);
            }));
}

}  // namespace pyext::audit
