#pragma once

#include <string>
#include <string_view>

// How a sentence shows users' text. The code that words sentences passes a `Prose` on, and never looks at it.

namespace benchgate {

enum class Prose { plain, markdown };

/// Of a kernel or a benchmark.
std::string shown_name(std::string_view name, Prose prose);

std::string shown_text(std::string_view text, Prose prose);

/// The text may come from a fork's report, so only the backticks around its names count as markup.
std::string shown_text_with_names(std::string_view text, Prose prose);

}  // namespace benchgate
