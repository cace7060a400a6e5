#pragma once

#include <map>
#include <vector>

#include "store/remote/client.hpp"
#include "store/remote/signing.hpp"

namespace pyext::store {

/// Adds each result to the index of its key, outputs first, so that no index names what is not
/// there. Gives the objects of each key that the server now has.
///
/// Two writers of one key can lose a variant. That costs a miss, after which it is written again.
[[nodiscard]] std::map<std::string, Strings> upload_all(const std::vector<Upload>& uploads,
                                                        Client& client,
                                                        const Signatures& signatures);

}  // namespace pyext::store
