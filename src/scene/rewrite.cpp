#include "carom/rewrite.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/text.hpp"
#include "carom/error.hpp"
#include "scene/check.hpp"
#include "scene/splicer.hpp"
#include "scene/stages.hpp"

namespace carom {
namespace {

bool are_equal(const Value& a, const Value& b) {
  if (a.list() != nullptr && b.list() != nullptr)
    return std::equal(a.list()->begin(), a.list()->end(), b.list()->begin(), b.list()->end(), are_equal);
  if (a.number() != nullptr && b.number() != nullptr) return *a.number() == *b.number();
  return a.data.index() == b.data.index() && to_string(a) == to_string(b);
}

/// The scene that a text stands for, as a simulation takes it.
Scene meaning_of(std::string_view text) {
  Scene scene = parse_scene(text);
  use_only_material(scene);
  return scene;
}

/// On a track a vector is a bare number.
Splicer::Key key_of(const Field& field) {
  const Value value = field.accessor.get();
  if (field.key == "set") return {field.key, inline_table_of(value)};
  const Value::List* items = value.list();
  const bool is_bare = items != nullptr && items->size() == 1 && items->front().number() != nullptr;
  return {field.key, to_string(is_bare ? items->front() : value)};
}

/// Where each table of a kind is in a scene, by the name that paths give it.
std::unordered_map<std::string, std::size_t> indices_of(Scene& scene, const TableKind& kind) {
  std::unordered_map<std::string, std::size_t> indices;
  for (std::size_t index = 0; index < kind.count(scene); ++index)
    indices.emplace(owner_name(scene, kind, index), index);
  return indices;
}

/// For each table of `from`, its place in `to`, or nothing if it has gone. A table that was renamed keeps its place.
std::vector<std::optional<std::size_t>> successors(Scene& from, Scene& to, const TableKind& kind) {
  const bool keep_places = kind.count(from) == kind.count(to) && kind.form != TableKind::named;
  const auto indices = indices_of(to, kind);
  std::vector<std::optional<std::size_t>> places(kind.count(from));
  for (std::size_t index = 0; index < places.size(); ++index) {
    const auto found = indices.find(owner_name(from, kind, index));
    if (found != indices.end()) places[index] = found->second;
    if (keep_places) places[index] = index;
  }
  return places;
}

/// Those of `to` that succeed none.
std::vector<std::size_t> newcomers(const std::vector<std::optional<std::size_t>>& places, std::size_t count) {
  std::vector<bool> is_old(count);
  for (const auto& place : places) {
    if (place) is_old[*place] = true;
  }
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < count; ++index) {
    if (!is_old[index]) indices.push_back(index);
  }
  return indices;
}

void add_table(Splicer& splicer, const TableKind& kind, Scene& wanted, std::size_t index) {
  Scene plain;
  plain.dimensions = wanted.dimensions;
  kind.add(plain);
  const std::vector<Field> defaults = kind.fields(plain, 0);
  const std::vector<Field> fields = kind.fields(wanted, index);
  std::vector<Splicer::Key> keys;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const bool is_given =
        fields[i].need == Field::optional && !are_equal(fields[i].accessor.get(), defaults[i].accessor.get());
    if (is_given || fields[i].need == Field::required) keys.push_back(key_of(fields[i]));
  }
  splicer.add(kind, kind.form == TableKind::named ? *kind.name(wanted, index) : "", keys);
}

/// Of the ways to give field `main`, the one that the table uses, if any.
std::optional<std::size_t> spelling_of(const Splicer& splicer, const TableId& table, const std::vector<Field>& fields,
                                       std::size_t main) {
  for (std::size_t i = main; i == main || (i < fields.size() && fields[i].need == Field::synonym); ++i) {
    if (splicer.has(table, fields[i].key)) return i;
  }
  return std::nullopt;
}

void mend_keys(Splicer& splicer, const TableId& table, const std::vector<Field>& has, const std::vector<Field>& wants) {
  std::string_view begun;  // the last key with parts that has got one, with its dot
  for (std::size_t i = 0; i < wants.size(); ++i) {
    if (wants[i].need == Field::synonym) continue;
    const Value value = wants[i].accessor.get();
    // Once rotate or vibrate is begun, its rate or frequency must be there even if it is 0.
    const bool completes = !begun.empty() && wants[i].key.starts_with(begun) && are_equal(value, 0);
    const bool differs = !are_equal(value, has[i].accessor.get());
    if (!differs && !completes) continue;
    const std::optional<std::size_t> written = spelling_of(splicer, table, wants, i);
    if (value.empty() && written) splicer.erase(table, wants[*written].key);
    if (value.empty() || (written && !differs)) continue;
    splicer.set(table, key_of(wants[written.value_or(i)]));
    begun = wants[i].key.substr(0, wants[i].key.find('.') + 1);
  }
}

void mend_tables(Splicer& splicer, const TableKind& kind, Scene& present, Scene& wanted) {
  const auto places = successors(present, wanted, kind);
  for (std::size_t index = 0; index < places.size(); ++index) {
    const TableId table{kind.key, index};
    const std::optional<std::size_t> place = places[index];
    if (!place) {
      splicer.erase(table);
      continue;
    }
    const std::vector<Field> has = kind.fields(present, index);
    const std::vector<Field> wants = kind.fields(wanted, *place);
    const auto agree = [](const Field& a, const Field& b) { return are_equal(a.accessor.get(), b.accessor.get()); };
    if (std::equal(has.begin(), has.end(), wants.begin(), agree)) continue;
    if (splicer.has(table)) {
      mend_keys(splicer, table, has, wants);
    } else {
      add_table(splicer, kind, wanted, *place);
    }
  }
  for (const std::size_t index : newcomers(places, kind.count(wanted))) add_table(splicer, kind, wanted, index);
}

/// What becomes of a typed value when the running scene's goes `from` one `to` another. Where both have changed, a
/// setting is the later word. A typed vector stays, since bodies also move to suit other edits.
Value merged_value(const Value& typed, const Value& from, const Value& to) {
  if (are_equal(typed, from) || typed.list() == nullptr || from.list() == nullptr || to.list() == nullptr) return to;
  Value::List items = *typed.list();
  const bool has_points = !items.empty() && items[0].list() != nullptr && from.list()->size() == to.list()->size();
  if (!has_points) return typed;
  // Points may have been typed between the old ones.
  for (std::size_t i = 0; i < from.list()->size(); ++i) {
    const Value& old = (*from.list())[i];
    if (are_equal(old, (*to.list())[i])) continue;
    const auto found =
        std::find_if(items.begin(), items.end(), [&](const Value& item) { return are_equal(item, old); });
    if (found != items.end()) *found = (*to.list())[i];
  }
  return {std::move(items)};
}

/// Adds to `merged` a table like one of `source`, but with the values that differ between `from` and `to`.
void copy_table(const TableKind& kind, Scene& source, std::size_t index, Scene& merged,
                const std::vector<Field>& from = {}, const std::vector<Field>& to = {}) {
  kind.add(merged);
  const std::size_t last = kind.count(merged) - 1;
  if (kind.form == TableKind::named) *kind.name(merged, last) = *kind.name(source, index);
  const std::vector<Field> old = kind.fields(source, index);
  const std::vector<Field> fields = kind.fields(merged, last);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].need == Field::synonym) continue;
    const bool has_changed = !from.empty() && !are_equal(from[i].accessor.get(), to[i].accessor.get());
    if (has_changed) {
      const Value value = merged_value(old[i].accessor.get(), from[i].accessor.get(), to[i].accessor.get());
      if (value.empty() || fields[i].accessor.set(value)) continue;
    }
    (void)fields[i].accessor.set(old[i].accessor.get());  // which refuses only what was left out
  }
}

/// All that a table says, but for its name.
std::string content_of(Scene& scene, const TableKind& kind, std::size_t index) {
  std::string content;
  for (const Field& field : kind.fields(scene, index)) {
    if (field.key != "name") content += to_string(field.accessor.get()) + '\n';
  }
  return content;
}

/// For each table of `into`, its place in `from`, if it has one. A table that is typed among unnamed ones renames those
/// after it, so where the counts differ, content goes before names.
std::vector<std::optional<std::size_t>> origins(Scene& into, Scene& from, const TableKind& kind) {
  std::vector<std::optional<std::size_t>> places(kind.count(into));
  std::vector<bool> is_taken(kind.count(from));
  const auto match_by = [&](const auto& key_at) {
    std::multimap<std::string, std::size_t> left;
    for (std::size_t index = 0; index < is_taken.size(); ++index) {
      if (!is_taken[index]) left.emplace(key_at(from, kind, index), index);
    }
    for (std::size_t index = 0; index < places.size(); ++index) {
      const std::string key = key_at(into, kind, index);
      const auto found = left.lower_bound(key);
      if (places[index] || found == left.end() || found->first != key) continue;
      places[index] = found->second;
      is_taken[found->second] = true;
      left.erase(found);
    }
  };
  if (places.size() != is_taken.size() && kind.form != TableKind::named) match_by(content_of);
  match_by(owner_name);
  if (kind.form != TableKind::named) match_by(content_of);  // those that have only been renamed
  return places;
}

void merge_tables(const TableKind& kind, Scene& into, Scene& from, Scene& to, Scene& merged) {
  const auto places = successors(from, to, kind);
  const auto olds = origins(into, from, kind);
  for (std::size_t index = 0; index < olds.size(); ++index) {
    const std::optional<std::size_t> old = olds[index];
    if (!old) {
      copy_table(kind, into, index, merged);
    } else if (const auto place = places[*old]) {
      copy_table(kind, into, index, merged, kind.fields(from, *old), kind.fields(to, *place));
    }
  }
  const auto taken = indices_of(merged, kind);
  for (const std::size_t index : newcomers(places, kind.count(to))) {
    if (!taken.contains(owner_name(to, kind, index))) copy_table(kind, to, index, merged);
  }
}

}  // namespace

// One change can call for another: the unnamed bodies after one that goes need their names written. So it goes round
// until the text means what is wanted, which also checks it. New numbers in old places need no such check.
std::string rewrite_scene(std::string_view text, Scene present, Scene wanted) {
  constexpr int most_rounds = 8;
  std::string rewritten = with_plain_newlines(std::string(text));
  for (int round = 0; round < most_rounds;) {
    Splicer splicer(rewritten);
    for (const TableKind& kind : table_kinds()) mend_tables(splicer, kind, present, wanted);
    if (splicer.only_replaces_numbers()) return splicer.result();
    if (!splicer.erases()) ++round;
    rewritten = splicer.result();
    try {
      present = meaning_of(rewritten);
    } catch (const InputError&) {
      break;
    }
  }
  return to_toml(std::move(wanted));  // a layout too odd to follow costs its comments, and never a value
}

std::string rewrite_scene(std::string_view text, Scene wanted) {
  return rewrite_scene(text, meaning_of(text), std::move(wanted));
}

std::string merge_scenes(std::string_view into, std::string_view from, std::string_view to) {
  Scene typed = meaning_of(into);
  Scene before = meaning_of(from);
  Scene after = meaning_of(to);
  Scene merged;
  merged.dimensions = typed.dimensions;
  for (const TableKind& kind : table_kinds()) merge_tables(kind, typed, before, after, merged);
  return rewrite_scene(into, std::move(typed), std::move(merged));
}

}  // namespace carom
