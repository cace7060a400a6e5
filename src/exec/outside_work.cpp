#include "exec/outside_work.hpp"

#include "exec/digest.hpp"
#include "os/path.hpp"

namespace pyext::exec {
namespace {

std::string outside_key(const std::string& key) {
    return digest_of_fields({"outside", PYEXT_VERSION, key});
}

}  // namespace

Recalled recall(const std::string& key, const Strings& outputs,
                const std::shared_ptr<const Context>& context, Workshop& workshop) {
    Survey survey = workshop.results.survey(context);
    const auto [result, why] = workshop.results.find(outside_key(key), survey);
    if (!result || result->outputs.size() != outputs.size()) {
        return {.why = why ? why : Why{Reason::not_in_cache}};
    }
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        const std::string file = context->resolve(outputs[index]);
        os::make_directories(path::dirname(file));
        if (!result->outputs[index].publish(file)) {
            return {.why = {Reason::damaged_entry}};
        }
    }
    return {result->error_text, {Reason::cached}};
}

Why memorise(const std::string& key, const OutsideWork& work,
             const std::shared_ptr<const Context>& context, Workshop& workshop) {
    if (context->options.cache_directory.empty()) {
        return {};
    }
    Survey survey = workshop.results.survey(context);
    Result result{.error_text = work.text};
    for (const std::string& file : work.read) {
        const Fact& fact = result.facts.emplace_back(survey.establish(FactKind::content, file));
        if (fact.value.empty() ||
            preload::is_fresh(survey.status(file).changed_ns, work.started_ns)) {
            return {Reason::changed_while_running, file};
        }
    }
    for (const std::string& file : work.missed) {
        if (!result.facts.emplace_back(survey.establish(FactKind::type, file)).value.empty()) {
            return {Reason::changed_while_running, file};
        }
    }
    for (const std::string& file : work.outputs) {
        result.outputs.push_back(Output::of(context->resolve(file)));
    }
    result.pin_if_placed(survey);
    return workshop.results.keep(outside_key(key), result, Results::Reach::later_builds, survey);
}

}  // namespace pyext::exec
