#include "audit/reading/call_table.hpp"

#include <array>

#include "audit/words.hpp"

namespace pyext::audit {
namespace {

constexpr std::size_t receiver = std::string::npos;

struct CallRow {
    Kind kind;
    std::size_t argument;  ///< The one that says what is acted on, or `receiver`.
    std::string_view names;
};

constexpr std::string_view subject_keywords = "args cmd command url fullurl host address file key";

// clang-format off
constexpr auto call_rows = std::to_array<CallRow>({
    {Kind::run, 0, "subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen "
                   "subprocess.getoutput subprocess.getstatusoutput commands.get* os.system os.popen os.exec* "
                   "os.posix_spawn* os.startfile pty.spawn distutils.spawn.spawn self.spawn"},
    {Kind::run, 1, "os.spawn*"},
    {Kind::request, 0, "*.urlopen *.urlretrieve *build_opener().open requests.get requests.post requests.put "
                       "requests.patch requests.head requests.delete requests.Session().get requests.Session().post "
                       "httpx.get httpx.post httpx.put wget.download *.HTTPConnection *.HTTPSConnection ftplib.FTP "
                       "ftplib.FTP_TLS smtplib.SMTP smtplib.SMTP_SSL telnetlib.Telnet *.ServerProxy"},
    {Kind::request, 1, "requests.request urllib3.request urllib3.PoolManager().request httpx.request"},
    {Kind::connect, 0, "socket.create_connection socket.socket().connect socket.socket().connect_ex"},
    {Kind::connect, 1, "socket.socket().sendto"},
    {Kind::listen, 0, "socket.create_server socket.socket().bind http.server.HTTPServer socketserver.TCPServer"},
    {Kind::lookup, 0, "socket.getaddrinfo socket.gethostbyname socket.gethostbyname_ex socket.gethostbyaddr"},
    {Kind::read, 0, "os.listdir os.scandir os.walk glob.glob shutil.copy* shutil.move"},
    {Kind::read, receiver, "*.read_text *.read_bytes *.iterdir *.rglob"},
    {Kind::write, 0, "os.remove os.unlink os.rmdir os.mkdir os.makedirs os.chmod os.rename os.replace shutil.rmtree"},
    {Kind::write, 1, "os.rename os.replace os.symlink os.link shutil.copy* shutil.move *.urlretrieve"},
    {Kind::write, receiver, "*.write_text *.write_bytes *.touch *.unlink *.mkdir *.chmod"},
    {Kind::variable, 0, "os.getenv os.getenvb os.environ.get os.environb.get os.environ.pop os.environ.copy().get"},
    {Kind::assignment, 0, "os.putenv os.environ.setdefault"},
    {Kind::variables, receiver, "os.environ.copy os.environ.items os.environ.keys os.environ.values"},
    {Kind::foreign, 0, "ctypes.CDLL ctypes.PyDLL ctypes.WinDLL ctypes.OleDLL ctypes.cdll.* ctypes.pydll.* "
                       "ctypes.windll.* ctypes.pythonapi.*"},
});
// clang-format on

Strings fields_for(Kind kind, const Node& subject, Evaluation& evaluation) {
    const auto items = evaluation.items_of(subject);
    if (kind == Kind::run) {
        return items ? *items : Strings{"sh", "-c", evaluation.text_of(subject)};
    }
    if (kind == Kind::variables) {
        return {};
    }
    return {items ? text::join(*items, ":") : evaluation.text_of(subject)};
}

Message opening(const std::string& path, const Node& mode, Evaluation& evaluation) {
    const bool changes = evaluation.text_of(mode).find_first_of("wax+") != std::string::npos;
    return {.kind = changes ? Kind::write : Kind::read, .fields = {path}};
}

bool is_environment(const Node& node, Evaluation& evaluation) {
    return is_listed(evaluation.name_of(node), "os.environ os.environb");
}

std::vector<Message> effects_of_call(const Node& call, Evaluation& evaluation) {
    const Node& callee = call["func"];
    const std::string name = evaluation.name_of(callee);
    const Node& first = call.argument(0, subject_keywords);
    if (is_listed(name, "open io.open codecs.open")) {
        return {opening(evaluation.text_of(first), call.argument(1, "mode"), evaluation)};
    }
    if (is_listed(name, "exec eval types.FunctionType") && evaluation.is_decoded(first)) {
        return {{.kind = Kind::evaluation, .fields = {"", "decoded"}}};
    }
    if (is_listed(name, "dict str repr list json.dumps") && is_environment(first, evaluation)) {
        return {{.kind = Kind::variables}};
    }
    std::vector<Message> effects;
    for (const CallRow& row : call_rows) {
        if (is_listed(name, row.names)) {
            const Node& subject = row.argument == receiver
                                      ? callee["value"]
                                      : call.argument(row.argument, subject_keywords);
            effects.push_back(
                {.kind = row.kind, .fields = fields_for(row.kind, subject, evaluation)});
        }
    }
    if (!effects.empty() && effects.front().kind == Kind::run && evaluation.is_decoded(first)) {
        effects.push_back({.kind = Kind::evaluation, .fields = {"", "command"}});
    }
    if (effects.empty() && callee.type == "Attribute" && callee.text == "open") {
        return {opening(evaluation.text_of(callee["value"]), call.argument(0, "mode"), evaluation)};
    }
    return effects;
}

}  // namespace

std::vector<Message> effects_of(const Node& expression, Evaluation& evaluation) {
    if (expression.type == "Call") {
        return effects_of_call(expression, evaluation);
    }
    if (expression.type == "Subscript" && is_environment(expression["value"], evaluation)) {
        return {{.kind = expression.is_stored ? Kind::assignment : Kind::variable,
                 .fields = {evaluation.text_of(expression["slice"])}}};
    }
    if (expression.type == "Subscript" && !expression.is_stored &&
        evaluation.name_of(expression["value"]) == "os.environ.copy()") {
        return {{.kind = Kind::variable, .fields = {evaluation.text_of(expression["slice"])}}};
    }
    if (expression.type == "Compare" && is_environment(expression["comparators"], evaluation)) {
        return {{.kind = Kind::variable, .fields = {evaluation.text_of(expression["left"])}}};
    }
    return {};
}

}  // namespace pyext::audit
