#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace benchgate {

/// Narrows thousands of name patterns down to the few that could match a name.
class PatternIndex {
 public:
  /// Patterns are numbered from zero, in the order in which they are added.
  void add(std::string_view pattern);

  /// The numbers, in order, of all the patterns that match, and perhaps of some that do not.
  std::vector<std::size_t> candidates(std::string_view name) const;

 private:
  std::size_t count_ = 0;
  /// Those that are only wildcards.
  std::vector<std::size_t> always_;
  /// Each other pattern is filed under the hash of one piece of text that a matching name must contain.
  std::unordered_map<std::size_t, std::vector<std::size_t>> by_piece_;
  /// The lengths of those pieces, and whether any of that length can stand inside a longer name.
  std::map<std::size_t, bool> lengths_;
};

/// A list of items that each apply to the names which match their member `Pattern`.
template <typename Item, std::string Item::* Pattern>
class PatternList {
 public:
  PatternList() = default;
  PatternList(std::initializer_list<Item> items) { append(items); }

  void push_back(Item item) {
    index_.add(item.*Pattern);
    items_.push_back(std::move(item));
  }

  template <typename Items>
  void append(const Items& items) {
    for (const Item& item : items) push_back(item);
  }

  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }
  bool empty() const { return items_.empty(); }

  /// In order, all the items whose pattern matches, and perhaps some others.
  std::vector<const Item*> candidates(std::string_view name) const {
    std::vector<const Item*> found;
    for (const std::size_t number : index_.candidates(name)) found.push_back(&items_[number]);
    return found;
  }

 private:
  std::vector<Item> items_;
  PatternIndex index_;
};

}  // namespace benchgate
