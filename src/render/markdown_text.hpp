#pragma once

#include <string>
#include <string_view>

// Users' text in Markdown shows as written. It formats nothing, links nowhere and notifies nobody.

namespace benchgate {

std::string code_span(std::string_view text);

/// Prose. Any word that Markdown or a forge might act on becomes a code span.
std::string inert_text(std::string_view text);

std::string code_block(std::string_view text, std::string_view language = "text");

}  // namespace benchgate
