#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/import/mesh/mesh.hpp"

namespace carom {
namespace {

constexpr std::size_t title_bytes = 80;
constexpr std::size_t header_bytes = title_bytes + 4;
constexpr std::size_t record_bytes = 50;  ///< a normal, three corners and two spare bytes

std::uint32_t little_endian(std::string_view bytes) {
  std::uint32_t word = 0;
  for (std::size_t i = 4; i-- > 0;) word = word << 8U | static_cast<unsigned char>(bytes[i]);
  return word;
}

/// Binary files may start with "solid" too. Their count of triangles has a zero byte, and they do not go on in words.
bool is_binary_stl(LineReader& file) {
  const std::string start = lower_case(file.peek(8 * header_bytes));
  return start.size() >= header_bytes && start.find('\0') < header_bytes + record_bytes &&
         start.find("vertex", header_bytes) == std::string::npos;
}

std::vector<Triangle> read_binary(LineReader& file) {
  const std::uint32_t count = little_endian(file.take(header_bytes).substr(title_bytes));
  if (count > limits::triangles)
    file.refuse(fmt::format("if this is a binary STL file, it claims {} triangles; {}", count, too_many_triangles()));

  // Some programs stream their triangles, and leave the count at 0.
  std::vector<Triangle> triangles;
  for (std::string_view record; (record = file.take(record_bytes)).size() == record_bytes;) {
    if (count > 0 && triangles.size() == count) {
      const bool is_padding = record.find_first_not_of(record[0]) == std::string_view::npos;
      if (is_padding) break;
      file.refuse(
          fmt::format("this binary STL file goes on past the {} triangles that it claims. Export it again.", count));
    }
    if (triangles.size() == limits::triangles) file.refuse(too_many_triangles());
    Triangle& triangle = triangles.emplace_back();
    for (int k = 0; k < 9; ++k) {
      const double coordinate = triangle[k / 3][k % 3] = std::bit_cast<float>(little_endian(record.substr(12 + 4 * k)));
      if (std::abs(coordinate) <= limits::largest_number) continue;
      file.refuse(fmt::format("triangle {} has a coordinate of {}. Repair the mesh.", triangles.size(), coordinate));
    }
  }
  if (triangles.size() < count) {
    file.refuse(fmt::format("this binary STL file claims {} triangles, but ends after {}. Copy or export it again.",
                            count, triangles.size()));
  }
  return triangles;
}

class TextReader {
 public:
  explicit TextReader(LineReader& file) : file_(file) {}

  std::vector<Triangle> read() {
    next_word();  // solid
    skip_name();
    bool is_closed = false;
    for (std::string word = next_word(); !word.empty(); word = next_word()) {
      is_closed = word == "endsolid";
      if (word == "facet") {
        read_facet();
      } else if (is_closed || word == "solid" || word == "color") {
        skip_name();
      } else {
        file_.refuse(fmt::format(R"("{}" stands where "facet" or "endsolid" should.)", excerpt(word)));
      }
    }
    if (!is_closed)
      file_.refuse("the file ends with no \"endsolid\", so it may be cut short. Copy or export it again.");
    return std::move(triangles_);
  }

 private:
  /// A name may be any words, up to the end of the line or the first facet.
  void skip_name() { rest_.remove_prefix(std::min(lower_case(rest_).find("facet normal"), rest_.size())); }

  /// In lower case, with "end" joined to the next; empty at the end of the file.
  std::string next_word() {
    const std::string word = next_plain_word();
    return word == "end" ? word + next_plain_word() : word;
  }

  std::string next_plain_word() {
    const auto is_blank = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
    while (std::all_of(rest_.begin(), rest_.end(), is_blank)) {
      const auto line = file_.next();
      if (!line) return {};
      rest_ = *line;
    }
    const auto* const first = std::find_if_not(rest_.begin(), rest_.end(), is_blank);
    const auto* const end = std::find_if(first, rest_.end(), is_blank);
    rest_ = {end, rest_.end()};
    return lower_case({first, end});
  }

  double next_coordinate() {
    const std::string word = next_word();
    if (word.empty()) refuse_end();
    return read_coordinate(file_, word);
  }

  void read_facet() {
    if (triangles_.size() == limits::triangles) file_.refuse(too_many_triangles());
    Triangle triangle;
    std::size_t corners = 0;
    for (std::string word = next_word(); word != "endfacet"; word = next_word()) {
      if (word.empty()) refuse_end();
      if (word != "vertex") continue;
      if (corners == 3) file_.refuse("this facet has more than three vertices. Export the mesh as triangles.");
      for (int axis = 0; axis < 3; ++axis) triangle[corners][axis] = next_coordinate();
      ++corners;
    }
    if (corners < 3) file_.refuse(fmt::format("this facet has {} vertices, and needs three.", corners));
    triangles_.push_back(triangle);
    file_.allow(LineReader::bytes_per_item);
  }

  [[noreturn]] void refuse_end() const { file_.refuse("the file ends inside a facet. Copy or export it again."); }

  LineReader& file_;
  std::string_view rest_;  ///< of the present line
  std::vector<Triangle> triangles_;
};

}  // namespace

bool is_stl(LineReader& file) {
  return is_binary_stl(file) || lower_case(trimmed(file.peek(LineReader::longest_line))).starts_with("solid");
}

std::vector<Triangle> read_stl(LineReader& file) {
  return is_binary_stl(file) ? read_binary(file) : TextReader(file).read();
}

}  // namespace carom
