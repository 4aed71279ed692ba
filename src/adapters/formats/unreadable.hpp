#pragma once

#include <string_view>

namespace benchgate {

/// Throws InputError, with the cause and a remedy, if the text is a kind of output that benchgate recognises
/// but does not read.
void refuse_if_unreadable(std::string_view text);

}  // namespace benchgate
