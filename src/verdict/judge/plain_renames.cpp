#include "verdict/judge/plain_renames.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "core/util/text.hpp"

namespace benchgate {
namespace {

using Words = std::vector<std::string>;
using Pair = std::pair<std::size_t, std::size_t>;

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_capital(char c) {
  return c >= 'A' && c <= 'Z';
}

/// Any byte of a character outside ASCII counts as one.
bool is_small_letter(char c) {
  return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) > 127;
}

/// Runs of letters and runs of digits, in lower case. "HTTPGet2" has three.
Words words_of(std::string_view text) {
  Words words;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (!is_digit(c) && !is_capital(c) && !is_small_letter(c)) continue;
    const char before = i > 0 ? text[i - 1] : ' ';
    const bool ends_capitals = i + 1 < text.size() && is_small_letter(text[i + 1]);
    const bool continues = is_digit(c)     ? is_digit(before)
                           : is_capital(c) ? is_capital(before) && !ends_capitals
                                           : is_capital(before) || is_small_letter(before);
    if (!continues) words.emplace_back();
    words.back() += lower_case(text.substr(i, 1));
  }
  return words;
}

struct ParsedName {
  explicit ParsedName(std::string_view name) {
    std::string parts = replace_all(std::string(name), "::", "/");
    std::ranges::replace_if(
        parts, [](char c) { return std::string_view(",; []()").find(c) != std::string_view::npos; }, '/');
    Words axes;
    for (const std::string& part : split(parts, '/')) {
      const bool is_axis = part.find_first_of("=:") != std::string::npos;
      if (is_axis) axes.push_back(part);
      // An axis counts as one word, which both names have.
      for (std::string& word : is_axis ? Words{part} : words_of(part)) {
        if (!is_axis && is_digit(word.front())) {
          fixed.push_back(std::move(word));
          continue;
        }
        if (!is_axis && !is_boilerplate(word)) telling.push_back(word);
        words.push_back(std::move(word));
      }
    }
    for (Words* list : {&axes, &words, &telling}) std::ranges::sort(*list);
    fixed.insert(fixed.end(), axes.begin(), axes.end());
  }

  /// What harnesses put into every name.
  static bool is_boilerplate(std::string_view word) {
    return word == "bm" || word == "bench" || word == "benchmark" || word == "test" || word == "py" ||
           word == "real" || word == "manual" || word == "time";
  }

  /// What a rename must keep: the numbers in their order, and the axes.
  Words fixed;
  Words words;
  /// The words that say which benchmark it is.
  Words telling;
};

std::size_t count_shared(const Words& a, const Words& b) {
  Words shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  return shared.size();
}

/// The share of their words that two names have in common, or zero unless that is most.
double likeness(const ParsedName& a, const ParsedName& b) {
  if (count_shared(a.telling, b.telling) == 0) return 0;
  const double share =
      double(count_shared(a.words, b.words)) / double(std::max(a.words.size(), b.words.size()));
  return share > 0.5 ? share : 0;
}

/// Names that agree in all that a rename must keep.
struct Family {
  std::vector<std::pair<std::size_t, ParsedName>> removed;
  std::vector<std::pair<std::size_t, ParsedName>> added;
};

/// The closest of the names that one is like.
struct BestMatch {
  double likeness = 0;
  std::size_t other = 0;
  bool is_tied = false;

  void consider(double its_likeness, std::size_t candidate) {
    if (its_likeness >= likeness) *this = {its_likeness, candidate, its_likeness == likeness};
  }
};

void pair_family(const Family& family, std::vector<Pair>& pairs) {
  // Each name is compared with each, so a huge family is left to the user's [[rename]].
  constexpr std::size_t most_comparisons = 250'000;
  if (family.removed.size() * family.added.size() > most_comparisons) return;
  std::vector<BestMatch> of_removed(family.removed.size());
  std::vector<BestMatch> of_added(family.added.size());
  std::vector<Pair> alike;
  for (std::size_t old = 0; old < of_removed.size(); ++old) {
    for (std::size_t fresh = 0; fresh < of_added.size(); ++fresh) {
      const double share = likeness(family.removed[old].second, family.added[fresh].second);
      if (share == 0) continue;
      alike.emplace_back(old, fresh);
      of_removed[old].consider(share, fresh);
      of_added[fresh].consider(share, old);
    }
  }
  const auto is_mutual = [&](std::size_t old, std::size_t fresh) {
    return of_removed[old].other == fresh && of_added[fresh].other == old && !of_removed[old].is_tied &&
           !of_added[fresh].is_tied;
  };
  // A name that is like one of a pair, and has no partner of its own, leaves that pair in doubt.
  std::vector<bool> is_in_doubt(of_removed.size());
  for (const auto& [old, fresh] : alike) {
    if (!is_mutual(of_added[fresh].other, fresh)) is_in_doubt[old] = true;
    if (!is_mutual(old, of_removed[old].other)) is_in_doubt[of_added[fresh].other] = true;
  }
  for (const auto& [old, fresh] : alike) {
    if (is_mutual(old, fresh) && !is_in_doubt[old])
      pairs.emplace_back(family.removed[old].first, family.added[fresh].first);
  }
}

}  // namespace

std::vector<Pair> plain_renames(std::span<const std::string_view> removed,
                                std::span<const std::string_view> added) {
  std::map<Words, Family> families;
  for (std::size_t i = 0; i < removed.size(); ++i) {
    const ParsedName name(removed[i]);
    families[name.fixed].removed.emplace_back(i, name);
  }
  for (std::size_t i = 0; i < added.size(); ++i) {
    const ParsedName name(added[i]);
    if (const auto family = families.find(name.fixed); family != families.end())
      family->second.added.emplace_back(i, name);
  }
  std::vector<Pair> pairs;
  for (const auto& [fixed, family] : families) pair_family(family, pairs);
  return pairs;
}

}  // namespace benchgate
