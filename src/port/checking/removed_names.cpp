#include "port/checking/removed_names.hpp"

#include <algorithm>
#include <array>

namespace pyext::port {
namespace {

/// The first row that has a name counts.
constexpr auto removals = std::to_array<Removal>({
    {8,
     "macpath time.clock platform.dist platform.linux_distribution platform.popen cgi.escape "
     "cgi.parse_qs cgi.parse_qsl"},
    {9,
     "dummy_threading _dummy_thread base64.encodestring base64.decodestring fractions.gcd "
     "sys.getcheckinterval sys.setcheckinterval plistlib.readPlist plistlib.writePlist "
     "plistlib.readPlistFromBytes plistlib.writePlistToBytes plistlib.Data "
     "asyncio.Task.current_task asyncio.Task.all_tasks html.parser.HTMLParser.unescape "
     "json.loads(encoding=)"},
    {10,
     "formatter parser symbol collections.Awaitable collections.Coroutine "
     "collections.AsyncIterable collections.AsyncIterator collections.AsyncGenerator "
     "collections.Hashable collections.Iterable collections.Iterator collections.Generator "
     "collections.Reversible collections.Sized collections.Container collections.Callable "
     "collections.Collection collections.Set collections.MutableSet collections.Mapping "
     "collections.MutableMapping collections.MappingView collections.KeysView "
     "collections.ItemsView collections.ValuesView collections.Sequence "
     "collections.MutableSequence collections.ByteString asyncio.sleep(loop=) "
     "asyncio.gather(loop=) asyncio.shield(loop=) asyncio.wait(loop=) asyncio.wait_for(loop=) "
     "asyncio.as_completed(loop=) asyncio.Lock(loop=) asyncio.Event(loop=) "
     "asyncio.Condition(loop=) asyncio.Semaphore(loop=) asyncio.Queue(loop=)"},
    {11,
     "binhex asyncio.coroutine inspect.getargspec inspect.formatargspec inspect.ArgSpec "
     "gettext.lgettext gettext.lngettext gettext.ldgettext gettext.ldngettext "
     "gettext.bind_textdomain_codeset re.sre_parse re.sre_compile"},
    {12, "imp", "zombie-imp"},
    {12, "asyncore asynchat", "py{}"},
    {12, "smtpd", "standard-{}"},
    {12, "distutils", "setuptools"},
    // Up to 3.11, a new venv has a setuptools with both.
    {12, "pkg_resources", "setuptools<82", "setuptools 82"},
    {12, "setuptools", "setuptools", "venv in Python 3.12"},
    {12,
     "ssl.wrap_socket ssl.match_hostname ssl.RAND_pseudo_bytes configparser.SafeConfigParser "
     "locale.format pkgutil.ImpImporter pkgutil.ImpLoader importlib.find_loader "
     "importlib.abc.Finder importlib.util.module_for_loader importlib.util.set_loader "
     "importlib.util.set_package importlib.machinery.FileFinder.find_module io.OpenWrapper "
     "sqlite3.OptimizedUnicode sqlite3.enable_shared_cache unittest._TextTestResult "
     "MetaPathFinder.find_module"},
    {13, "cgi cgitb", "legacy-cgi"},
    {13, "audioop", "audioop-lts"},
    {13, "crypt", "crypt-r"},
    {13, "aifc chunk imghdr mailcap nntplib pipes sndhdr sunau telnetlib uu xdrlib", "standard-{}"},
    {13,
     "lib2to3 nis ossaudiodev spwd tkinter.tix typing.io typing.re locale.resetlocale re.template "
     "re.TEMPLATE re.T unittest.makeSuite unittest.findTestCases unittest.getTestCaseNames "
     "configparser.LegacyInterpolation logging._acquireLock logging._releaseLock"},
    {14,
     "ast.Num ast.Str ast.Bytes ast.NameConstant ast.Ellipsis pkgutil.find_loader "
     "pkgutil.get_loader asyncio.get_child_watcher asyncio.set_child_watcher "
     "asyncio.AbstractChildWatcher asyncio.SafeChildWatcher asyncio.FastChildWatcher "
     "asyncio.ThreadedChildWatcher asyncio.PidfdChildWatcher asyncio.MultiLoopChildWatcher "
     "importlib.abc.ResourceReader importlib.abc.Traversable importlib.abc.TraversableResources "
     "pty.master_open pty.slave_open sqlite3.version sqlite3.version_info "
     "urllib.request.URLopener urllib.request.FancyURLopener urllib.parse.Quoter"},
    {15, "sre_compile sre_constants sre_parse"},
});

/// pyext's own venvs have no setuptools, whatever the Python.
bool is_gone(const Removal& row, int minor) { return row.minor <= minor || !row.remover.empty(); }

}  // namespace

const Removal* removal_of(std::string_view name, int minor) {
    const auto covers = [&](std::string_view listed) {
        return name.starts_with(listed) && (name == listed || name[listed.size()] == '.');
    };
    const auto* const row = std::ranges::find_if(removals, [&](const Removal& each) {
        return is_gone(each, minor) && text::any_listed(each.names, covers);
    });
    return row == removals.end() ? nullptr : row;
}

Strings removed_names(int minor) {
    Strings names;
    for (const Removal& row : removals) {
        extend(names, text::split(is_gone(row, minor) ? row.names : ""));
    }
    return names;
}

std::string remover_of(const Removal& removal) {
    return removal.remover.empty() ? "Python 3." + std::to_string(removal.minor)
                                   : std::string(removal.remover);
}

std::string backport_of(std::string_view name, int minor) {
    const Removal* const row = removal_of(name, minor);
    return row == nullptr ? ""
                          : text::replace(row->backport, "{}", text::partition(name, ".").before);
}

}  // namespace pyext::port
