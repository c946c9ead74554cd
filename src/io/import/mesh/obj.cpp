#include <fmt/core.h>
#include <tiny_obj_loader.h>

#include <istream>
#include <span>
#include <streambuf>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/import/mesh/mesh.hpp"
#include "io/import/mesh/polygon.hpp"
#include "io/import/table/cells.hpp"

namespace carom {
namespace {

constexpr std::size_t most_corners = 2048;

/// Feeds tinyobjloader one statement at a time, so that a fault is named at its line. The library's own triangles are
/// not used, since they spill out of concave faces.
class ObjReader : std::streambuf {
 public:
  explicit ObjReader(LineReader& file) : file_(file) {}

  std::vector<Triangle> read() {
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* self, auto...) { static_cast<ObjReader*>(self)->add_vertex(); };
    callbacks.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
      static_cast<ObjReader*>(self)->add_face({corners, static_cast<std::size_t>(count)});
    };
    std::istream stream(this);
    stream.exceptions(std::ios::badbit);  // which lets refusals through
    tinyobj::LoadObjWithCallback(stream, callbacks, this);
    if (vertices_.empty())
      file_.refuse_at(0, "this is not an STL file or an OBJ file. Export the mesh as one of them.");
    return std::move(triangles_);
  }

 private:
  /// A backslash carries a statement on into the next line.
  int_type underflow() override {
    statement_.clear();
    while (const auto line = file_.next()) {
      statement_.append(stripped(line->substr(0, line->find('#')))).push_back('\n');
      if (!statement_.ends_with("\\\n")) break;
      statement_.replace(statement_.size() - 2, 2, " ");
      if (statement_.size() > LineReader::longest_line) file_.refuse("this statement goes on for over 64 KiB.");
    }
    if (statement_.empty()) return traits_type::eof();
    if (!statement_.ends_with('\n')) file_.refuse("the file ends inside a statement. Copy or export it again.");
    if (statement_.starts_with("surf")) file_.refuse("this is a free-form surface. Export the mesh as polygons.");
    setg(statement_.data(), statement_.data(), statement_.data() + statement_.size());
    return traits_type::to_int_type(statement_[0]);
  }

  /// The library's numbers are off in the last bits, and 0 for a word that is none.
  void add_vertex() {
    if (vertices_.size() == 3 * limits::triangles) file_.refuse(too_many_triangles());
    split_words(statement_, words_);
    words_.resize(4);
    Vec& vertex = vertices_.emplace_back();
    for (int axis = 0; axis < 3; ++axis) vertex[axis] = read_coordinate(file_, words_[axis + 1]);
    file_.allow(LineReader::bytes_per_item);
  }

  void add_face(std::span<const tinyobj::index_t> indices) {
    if (indices.size() < 3 || indices.size() > most_corners) {
      file_.refuse(fmt::format("this face has {} corners, and must have from 3 to {}. Export the mesh as triangles.",
                               indices.size(), most_corners));
    }
    split_words(statement_, words_);
    corners_.clear();
    for (const tinyobj::index_t& index : indices) {
      // Vertices count from 1, or back from the latest.
      const std::ptrdiff_t number = index.vertex_index;
      const auto place = static_cast<std::size_t>(number < 0 ? std::ssize(vertices_) + number : number - 1);
      const std::string_view word = corners_.size() + 1 < words_.size() ? words_[corners_.size() + 1] : "";
      if (place >= vertices_.size() || parse_number(word.substr(0, word.find('/'))) != index.vertex_index) {
        file_.refuse(fmt::format("the corner {} is none of the {} vertices above. Export the mesh again.", shown(word),
                                 vertices_.size()));
      }
      corners_.push_back(vertices_[place]);
    }
    if (!triangulate(corners_, triangles_)) file_.refuse("this face crosses itself. Export the mesh as triangles.");
    if (triangles_.size() > limits::triangles) file_.refuse(too_many_triangles());
    file_.allow(LineReader::bytes_per_item);
  }

  LineReader& file_;
  std::string statement_;
  Row words_;
  std::vector<Vec> vertices_;
  std::vector<Vec> corners_;
  std::vector<Triangle> triangles_;
};

}  // namespace

std::vector<Triangle> read_obj(LineReader& file) { return ObjReader(file).read(); }

}  // namespace carom
