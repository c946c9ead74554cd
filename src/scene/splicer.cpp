#include "scene/splicer.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom {
namespace {

constexpr std::string_view spaces = " \t";
constexpr std::string_view blanks = " \t\n";

std::string as_key(std::string_view name) {
  constexpr std::string_view bare = "abcdefghijklmnopqrstuvwxyz0123456789_-";
  const bool is_bare = lower_case(name).find_first_not_of(bare) == std::string::npos;
  return is_bare ? std::string(name) : to_string(Value(std::string(name)));
}

std::string joined(const std::vector<Splicer::Key>& keys, std::string_view separator) {
  std::vector<std::string> pairs;
  pairs.reserve(keys.size());
  for (const Splicer::Key& key : keys) pairs.push_back(fmt::format("{} = {}", key.name, key.value));
  return fmt::format("{}", fmt::join(pairs, separator));
}

}  // namespace

Splicer::Splicer(std::string text) : text_(std::move(text)), root_(toml::parse(text_)) {
  if (text_.starts_with("\xEF\xBB\xBF")) line_starts_[0] = 3;
  for (std::size_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n') line_starts_.push_back(i + 1);
    if (static_cast<unsigned char>(text_[i]) >= 0x80) wide_lines_.insert(line_starts_.size());
  }
}

/// Columns count characters, not bytes.
std::size_t Splicer::offset_of(const toml::source_position& position) const {
  std::size_t offset = line_starts_.at(position.line - 1);
  if (!wide_lines_.contains(position.line)) return std::min(offset + position.column - 1, text_.size());
  const auto continues = [&] {
    return offset < text_.size() && (static_cast<unsigned char>(text_[offset]) >> 6U) == 2;
  };
  for (toml::source_index column = 1; column < position.column && offset < text_.size(); ++column) {
    for (++offset; continues();) ++offset;
  }
  return offset;
}

std::size_t Splicer::end_of_line(std::size_t offset) const { return std::min(text_.find('\n', offset), text_.size()); }

char Splicer::opening_of(const toml::node& node) const {
  return &node == &root_ ? '[' : text_[offset_of(node.source().begin)];
}

/// Whether it is a table under a heading, or an array of those.
bool Splicer::is_headed(const toml::node& node) const {
  if (const toml::array* items = node.as_array())
    return !items->empty() && items->front().is_table() && is_headed(items->front());
  return node.is_table() && opening_of(node) == '[';
}

/// Just after its last value, or with none, after its first character.
std::size_t Splicer::end_of_keys(const toml::table& table, bool with_subtables) const {
  std::size_t end = &table == &root_ ? 0 : offset_of(table.source().begin) + 1;
  for (const auto& [key, value] : table) {
    if (is_headed(value) && !with_subtables) continue;
    const bool has_keys_outside = value.is_table() && opening_of(value) != '{';
    end = std::max(end,
                   has_keys_outside ? end_of_keys(*value.as_table(), with_subtables) : offset_of(value.source().end));
  }
  return end;
}

Splicer::Site Splicer::enter(const Site& site, std::string_view key, const toml::table& table) const {
  if (is_headed(table) || opening_of(table) == '{') return {&table, &table, ""};
  return {&table, site.host, site.prefix + as_key(key) + '.'};
}

Splicer::Found Splicer::find(Site site, std::string_view key) const {
  const std::string_view head = key.substr(0, key.find('.'));
  for (const auto& [written, value] : *site.table) {
    const std::string word = lower_case(written.str());
    if (word == key) return {std::move(site), key, &written, &value};
    if (word == head && value.is_table())
      return find(enter(site, written.str(), *value.as_table()), key.substr(head.size() + 1));
  }
  return {std::move(site), key};
}

Splicer::Site Splicer::site_of(const TableId& table) const {
  if (table.kind.empty()) return top();
  const Found found = find(top(), table.kind);
  if (const toml::array* tables = found.value->as_array()) return enter(top(), "", *(*tables)[table.index].as_table());
  Site site = enter(top(), found.key->str(), *found.value->as_table());
  if (table_kind(table.kind).form == TableKind::single) return site;

  std::vector<const toml::key*> names;
  for (const auto& [name, value] : *site.table) names.push_back(&name);
  std::stable_sort(names.begin(), names.end(),
                   [](const auto* a, const auto* b) { return a->source().begin.line < b->source().begin.line; });
  const std::string_view name = names.at(table.index)->str();
  return enter(site, name, *site.table->get(name)->as_table());
}

bool Splicer::has(const TableId& table) const { return table.kind.empty() || find(top(), table.kind).value != nullptr; }

bool Splicer::has(const TableId& table, std::string_view key) const {
  return has(table) && find(site_of(table), key).value != nullptr;
}

/// A comment after the value stays in its column, if there is room.
void Splicer::replace(const toml::node& value, const std::string& text) {
  const std::size_t begin = offset_of(value.source().begin);
  const std::size_t end = offset_of(value.source().end);
  const std::size_t next = text_.find_first_not_of(' ', end);
  const bool is_aligned =
      next != std::string::npos && text_[next] == '#' && next > end + 1 && end <= end_of_line(begin);
  if (is_aligned) {
    splices_.push_back({begin, next, fmt::format("{:<{}}  ", text, next - begin - 2)});
  } else {
    splices_.push_back({begin, end, text});
  }
}

void Splicer::insert(const Site& site, std::string_view key, const std::string& value) {
  const std::string pair = fmt::format("{}{} = {}", site.prefix, key, value);
  if (is_headed(*site.host)) {
    const std::size_t end = end_of_line(end_of_keys(*site.table, false));
    splices_.push_back({end, end, '\n' + pair});
    return;
  }
  const std::size_t end = end_of_keys(*site.host, false);
  const bool is_first = site.host->empty() && filled_.insert(site.host).second;
  splices_.push_back({end, end, (is_first ? "" : ", ") + pair});
}

void Splicer::set(const TableId& table, const Key& key) {
  const Found found = find(site_of(table), key.name);
  if (found.value != nullptr) {
    replace(*found.value, key.value);
  } else {
    insert(found.site, found.rest, key.value);
  }
}

void Splicer::add(const TableKind& kind, const std::string& name, const std::vector<Key>& keys) {
  const Found others = find(top(), kind.key);
  if (others.value != nullptr && !is_headed(*others.value)) {
    const std::string table = '{' + joined(keys, ", ") + '}';
    if (const toml::array* items = others.value->as_array()) {
      const std::size_t end =
          items->empty() ? offset_of(items->source().begin) + 1 : offset_of(items->back().source().end);
      splices_.push_back({end, end, (items->empty() && filled_.insert(items).second ? "" : ", ") + table});
    } else {
      insert(enter(top(), others.key->str(), *others.value->as_table()), as_key(name), table);
    }
    return;
  }

  const std::string_view word = others.key != nullptr ? others.key->str() : kind.key;
  std::string heading = fmt::format("[{}]", word);
  if (kind.form == TableKind::named) heading = fmt::format("[{}.{}]", word, as_key(name));
  if (kind.form == TableKind::repeated) heading = fmt::format("[[{}]]", word);
  std::size_t end = text_.find_last_not_of('\n') + 1;
  if (others.value != nullptr) {
    const toml::node& last = others.value->is_array() ? others.value->as_array()->back() : *others.value;
    end = end_of_line(end_of_keys(*last.as_table(), true));
  }
  splices_.push_back(
      {end, end, fmt::format("\n\n{}{}{}", heading, keys.empty() ? "" : "\n", joined(keys, "\n")), true});
}

/// One of a list, with a comma from one side of it. If that leaves its lines blank, they go too.
void Splicer::erase_item(std::size_t begin, std::size_t end) {
  const std::size_t after = text_.find_first_not_of(blanks, end);
  const std::size_t before = begin > 0 ? text_.find_last_not_of(spaces, begin - 1) : std::string::npos;
  if (after != std::string::npos && text_[after] == ',') {
    end = after + 1;
  } else if (before != std::string::npos && text_[before] == ',') {
    begin = before;
  }
  if (text_[begin] != ',') end = std::min(text_.find_first_not_of(spaces, end), text_.size());
  const bool starts_line = text_[begin] != ',' && (before == std::string::npos || text_[before] == '\n');
  if (starts_line && end == end_of_line(end)) {
    begin = before + 1;
    end = std::min(end + 1, text_.size());
  }
  if (!erasure_) erasure_ = Splice{begin, end, ""};
}

void Splicer::erase(const TableId& table, std::string_view key) {
  const Found found = find(site_of(table), key);
  std::size_t begin = offset_of(found.key->source().begin);
  // A dotted key begins before its last part.
  if (!found.site.prefix.empty()) begin = text_.find_first_not_of(spaces, text_.find_last_of("\n{,", begin) + 1);
  erase_item(begin, offset_of(found.value->source().end));
}

void Splicer::erase(const TableId& table) {
  const toml::table& written = *site_of(table).table;
  const std::size_t begin = offset_of(written.source().begin);
  if (!is_headed(written)) {
    erase_item(begin, offset_of(written.source().end));
    return;
  }
  const std::size_t end = end_of_line(end_of_keys(written, true));
  if (!erasure_) erasure_ = Splice{text_.find_last_not_of(blanks, begin - 1) + 1, end, ""};
}

bool Splicer::only_replaces_numbers() const {
  const auto does = [](const Splice& splice) {
    return splice.begin < splice.end && splice.text.find('"') == std::string::npos;
  };
  return !erasure_ && std::all_of(splices_.begin(), splices_.end(), does);
}

std::string Splicer::result() const {
  std::vector<Splice> splices = erasure_ ? std::vector{*erasure_} : splices_;
  std::stable_sort(splices.begin(), splices.end(), [](const Splice& a, const Splice& b) {
    return std::pair(a.begin, a.is_table) < std::pair(b.begin, b.is_table);
  });
  std::string text;
  std::size_t copied = 0;
  for (const Splice& splice : splices) {
    text.append(text_, copied, splice.begin - copied).append(splice.text);
    copied = splice.end;
  }
  return text.append(text_, copied);
}

}  // namespace carom
