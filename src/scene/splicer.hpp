#pragma once

#include <toml++/toml.h>

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "scene/keys/fields.hpp"

namespace carom {

/// Collects changes to a scene's TOML text, and makes each in the style that it finds there: under a [heading], in an
/// inline table, or with dotted keys. Tables and keys are those of the text as it was given.
class Splicer {
 public:
  struct Key {
    std::string_view name;  ///< with a dot if it is a part of another
    std::string value;      ///< as TOML
  };

  /// The text must be one that `parse_scene` accepts, with plain newlines.
  explicit Splicer(std::string text);

  [[nodiscard]] bool has(const TableId& table) const;
  [[nodiscard]] bool has(const TableId& table, std::string_view key) const;

  void set(const TableId& table, const Key& key);
  /// `name` is for a table such as [material.NAME].
  void add(const TableKind& kind, const std::string& name, const std::vector<Key>& keys);

  // An erasure takes commas that other changes count on, so the first one is made alone.
  void erase(const TableId& table, std::string_view key);
  void erase(const TableId& table);

  /// True too if there is no change.
  [[nodiscard]] bool only_replaces_numbers() const;
  [[nodiscard]] bool erases() const { return erasure_.has_value(); }
  [[nodiscard]] std::string result() const;

 private:
  struct Splice {
    std::size_t begin;
    std::size_t end;
    std::string text;
    bool is_table = false;  ///< so it goes after any keys that are added in the same place
  };

  /// A table, and where its keys are written: in `host`, after `prefix`. Those differ from it only if it is dotted.
  struct Site {
    const toml::table* table;
    const toml::table* host;
    std::string prefix;
  };

  /// A key, or as far as it leads: `rest` is what `site` lacks of it, if `value` is null.
  struct Found {
    Site site;
    std::string_view rest;
    const toml::key* key = nullptr;
    const toml::node* value = nullptr;
  };

  [[nodiscard]] std::size_t offset_of(const toml::source_position& position) const;
  [[nodiscard]] std::size_t end_of_line(std::size_t offset) const;
  [[nodiscard]] char opening_of(const toml::node& node) const;
  [[nodiscard]] bool is_headed(const toml::node& node) const;
  [[nodiscard]] std::size_t end_of_keys(const toml::table& table, bool with_subtables) const;

  [[nodiscard]] Site enter(const Site& site, std::string_view key, const toml::table& table) const;
  [[nodiscard]] Found find(Site site, std::string_view key) const;
  [[nodiscard]] Site top() const { return {&root_, &root_, ""}; }
  /// Of a table that the text has.
  [[nodiscard]] Site site_of(const TableId& table) const;

  void replace(const toml::node& value, const std::string& text);
  void insert(const Site& site, std::string_view key, const std::string& value);
  void erase_item(std::size_t begin, std::size_t end);

  std::string text_;
  toml::table root_;
  std::vector<std::size_t> line_starts_{0};
  std::set<std::size_t> wide_lines_;  ///< those with characters of several bytes, counted from 1
  std::vector<Splice> splices_;
  std::optional<Splice> erasure_;
  std::set<const toml::node*> filled_;  ///< inline tables and arrays that were empty, and are no longer
};

}  // namespace carom
