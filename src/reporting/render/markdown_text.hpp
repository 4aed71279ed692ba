#pragma once

#include <string>
#include <string_view>

// Users' text in Markdown shows as written. It formats nothing, links nowhere and notifies nobody.

namespace benchgate {

std::string code_span(std::string_view text);

/// Prose. Any word that Markdown or a forge might act on becomes a code span.
std::string inert_text(std::string_view text);

std::string code_block(std::string_view text, std::string_view language = "text");

/// A section that opens on a click. The title must be the project's own text.
std::string folded(const std::string& title, const std::string& body);

}  // namespace benchgate
