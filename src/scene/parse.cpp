#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "scene/keys/fields.hpp"
#include "scene/keys/key_path.hpp"
#include "scene/names.hpp"

namespace carom {
namespace {

struct Entry {
  std::string key;
  const toml::node* node;
  int line;
};

/// A table's entries in the file's order, so that the first fault is the one reported.
std::vector<Entry> entries_of(const toml::table& table) {
  std::vector<Entry> entries;
  for (const auto& [key, node] : table)
    entries.push_back({std::string(key.str()), &node, static_cast<int>(key.source().begin.line)});
  std::stable_sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.line < b.line; });
  return entries;
}

/// The same, with `rotate = {rate = 1}` opened up into `rotate.rate = 1`.
std::vector<Entry> dotted_entries_of(const toml::table& table) {
  std::vector<Entry> entries;
  for (const Entry& entry : entries_of(table)) {
    if (!entry.node->is_table() || !has_parts(entry.key)) {
      entries.push_back(entry);
      continue;
    }
    for (const Entry& part : entries_of(*entry.node->as_table())) {
      entries.push_back({entry.key + '.' + part.key, part.node, part.line});
    }
  }
  return entries;
}

Value value_of(const toml::node& node) {
  if (const auto* number = node.as_floating_point()) return number->get();
  if (const auto* number = node.as_integer()) return static_cast<double>(number->get());
  if (const auto* truth = node.as_boolean()) return truth->get();
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* array = node.as_array()) {
    Value::List items;
    for (const toml::node& item : *array) items.push_back(value_of(item));
    return items;
  }
  return {};
}

/// A stage's `set`, in which each dot of a path has made a table, as a list of [path, value].
void add_settings(const toml::table& table, const std::string& prefix, Value::List& settings) {
  for (const Entry& entry : entries_of(table)) {
    if (const toml::table* inner = entry.node->as_table()) {
      add_settings(*inner, prefix + entry.key + '.', settings);
    } else {
      settings.emplace_back(Value::List{prefix + entry.key, value_of(*entry.node)});
    }
  }
}

Value value_for(const Field& field, const toml::node& node) {
  if (field.key != "set" || !node.is_table()) return value_of(node);
  Value::List settings;
  add_settings(*node.as_table(), "", settings);
  return settings;
}

/// Where the string or comment that starts at `start` ends.
std::size_t end_of_literal(std::string_view text, std::size_t start) {
  const char mark = text[start];
  if (mark == '#') return std::min(text.find('\n', start), text.size());
  const std::string triple(3, mark);
  const bool long_string = text.substr(start, 3) == triple;
  for (std::size_t i = start + (long_string ? 3 : 1); i < text.size(); ++i) {
    if (mark == '"' && text[i] == '\\') {
      ++i;
    } else if (long_string && text.substr(i, 3) == triple) {
      return std::min(text.find_first_not_of(mark, i), text.size());
    } else if (!long_string && (text[i] == mark || text[i] == '\n')) {
      return i + 1;
    }
  }
  return text.size();
}

/// The parser recurses once for each bracket and each dot of a key, so both are limited before it runs.
void check_nesting(std::string_view text, const std::string& source) {
  int brackets = 0;
  int dots = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '"' || letter == '\'' || letter == '#') i = end_of_literal(text, i) - 1;
    if (letter == '[' || letter == '{') ++brackets;
    if ((letter == ']' || letter == '}') && brackets > 0) --brackets;
    if (letter == '.') ++dots;
    if (letter == ',' || letter == '=' || letter == '\n') dots = 0;
    if (brackets > limits::nesting || dots > limits::nesting) {
      const auto line = static_cast<int>(std::count(text.begin(), text.begin() + i, '\n')) + 1;
      refuse({source, line},
             fmt::format("this is nested more than {} deep. Check the brackets, dots and commas.", limits::nesting));
    }
  }
}

std::string line_of(std::string_view text, int line) {
  std::istringstream lines{std::string(text)};
  std::string found;
  for (int i = 0; i < line; ++i) std::getline(lines, found);
  return excerpt(trimmed(found));
}

/// Much bad TOML has been through a web page or a word processor.
std::string_view advice_for(std::string_view line) {
  const auto has = [&](std::string_view text) { return line.find(text) != std::string_view::npos; };
  if (line.starts_with("```")) return "This is a code fence from Markdown. Remove it, and the one at the end.";
  if (has("\u00A0")) return "This line has a no-break space, as text from a web page does. Type a plain space there.";
  if (has("“") || has("”")) return "This line has curly quotes. Type plain ones, as in \"soft\".";
  if (has("−")) return "This line has a typeset minus sign. Type a plain one, as in -1.";
  if (has("\\")) return "A backslash in quotes starts an escape. Write a file's path with / instead.";
  return "Give each key once, as key = value. Write numbers as 0.5, words as \"soft\" in plain quotes, and vectors as "
         "[1, 2].";
}

toml::table parse_toml(std::string_view text, const std::string& source) {
  check_nesting(text, source);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const auto line = static_cast<int>(error.source().begin.line);
    const std::string faulty = line_of(text, line);
    refuse({source, line},
           fmt::format("this is not valid TOML: {}\n  {}\n  {}", error.description(), faulty, advice_for(faulty)));
  }
}

class Reader {
 public:
  explicit Reader(std::string source) : source_(std::move(source)) {}

  Scene read(const toml::table& document) {
    const std::vector<Entry> entries = entries_of(document);
    scene_.origins[TableId{}.origin_key()] = {source_, 0};
    for (const Entry& entry : entries) check_format(entry);

    // The keys at the top come first, since `dimensions` says how long a vector is.
    std::vector<Entry> top;
    std::copy_if(entries.begin(), entries.end(), std::back_inserter(top),
                 [](const Entry& entry) { return kind_of(entry) == nullptr; });
    read_fields(table_kind(""), 0, top);
    if (scene_.dimensions == 0) {
      refuse({source_, 1}, "dimensions is missing. Start the file with dimensions = 1, 2 or 3, above any [table].");
    }
    for (const Entry& entry : entries) {
      if (const TableKind* kind = kind_of(entry)) read_tables(*kind, entry);
    }
    name_the_unnamed(scene_);
    return std::move(scene_);
  }

 private:
  static const TableKind* kind_of(const Entry& entry) {
    for (const TableKind& kind : table_kinds()) {
      if (!kind.key.empty() && kind.key == lower_case(entry.key)) return &kind;
    }
    return nullptr;
  }

  /// A newer file is refused for its format, not for the first key that this version lacks.
  void check_format(const Entry& entry) const {
    if (lower_case(entry.key) != "format") return;
    const Value format = value_of(*entry.node);
    if (format.number() != nullptr && *format.number() > limits::newest_format) {
      refuse({source_, entry.line}, fmt::format("format = {} is newer than this version of Carom, which reads format "
                                                "{}. Upgrade Carom.",
                                                *format.number(), limits::newest_format));
    }
  }

  void read_tables(const TableKind& kind, const Entry& entry) {
    if (kind.form == TableKind::single) {
      read_table(kind, *entry.node, entry.line);
    } else if (kind.form == TableKind::named && entry.node->is_table()) {
      for (const Entry& member : entries_of(*entry.node->as_table())) {
        const std::size_t index = read_table(kind, *member.node, member.line);
        const std::string word = lower_case(member.key);
        *kind.name(scene_, index) = kind.key == "material" && (word == "default" || word == "wall") ? word : member.key;
      }
    } else if (kind.form == TableKind::repeated && entry.node->is_array()) {
      for (const toml::node& item : *entry.node->as_array()) {
        read_table(kind, item, static_cast<int>(item.source().begin.line));
      }
    } else {
      refuse_form(kind, entry.line);
    }
  }

  [[noreturn]] void refuse_form(const TableKind& kind, int line) const {
    refuse({source_, line},
           fmt::format("{} is a table. Head it with {} on a line of its own.", kind.key, kind.heading()));
  }

  std::size_t read_table(const TableKind& kind, const toml::node& node, int line) {
    if (!node.is_table()) refuse_form(kind, line);
    kind.add(scene_);
    const std::size_t index = kind.count(scene_) - 1;
    scene_.origins[TableId{kind.key, index}.origin_key()] = {source_, line};
    read_fields(kind, index, dotted_entries_of(*node.as_table()));
    return index;
  }

  void read_fields(const TableKind& kind, std::size_t index, const std::vector<Entry>& entries) {
    const std::vector<Field> fields = kind.fields(scene_, index);
    for (const Entry& entry : entries) {
      const Origin origin{source_, entry.line};
      const std::size_t field = find_field(fields, kind, entry.key, origin);
      const std::string_view key = main_key(fields, field);
      const auto [earlier, fresh] = scene_.origins.emplace(TableId{kind.key, index}.origin_key(key), origin);
      if (!fresh) {
        refuse(origin, fmt::format("{} gives the {} again, after line {}. Keep one of them.", entry.key, key,
                                   earlier->second.line));
      }
      assign(fields[field], value_for(fields[field], *entry.node), origin);
    }
  }

  std::string source_;
  Scene scene_;
};

}  // namespace

Scene parse_scene(std::string_view text, const std::string& source) {
  if (text.size() > limits::scene_bytes) {
    refuse({source}, fmt::format("a scene file may be at most {} MiB. Put many bodies in a [[fill]] or an [[import]].",
                                 limits::scene_bytes >> 20U));
  }
  const std::string clean = with_plain_newlines(std::string(text));
  if (clean.find('\0') != std::string::npos) refuse({source}, "this is not a text file. A scene is TOML text.");
  return Reader(source).read(parse_toml(clean, source));
}

}  // namespace carom
