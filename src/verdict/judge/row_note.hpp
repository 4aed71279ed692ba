#pragma once

#include <string>

#include "verdict/judge/decide.hpp"
#include "verdict/judge/draft.hpp"

namespace benchgate {

/// A row's failures and its reason, in words. They are only ever shown, and no code reads them.
std::string row_note(const Draft& draft, const Judgement& judgement);

std::string refusal_note(Reason reason);

}  // namespace benchgate
