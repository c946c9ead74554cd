#include <fmt/core.h>

#include <bit>
#include <cstring>

#include "io/output/formats/formats.hpp"
#include "io/output/formats/frame_header.hpp"

namespace carom {
namespace {

/// Writes values as they lie in memory, in base 64.
class Base64Writer {
 public:
  explicit Base64Writer(OutputFile& file) : file_(file) {}

  template <class Plain>
  void add(const Plain& value) {
    std::memcpy(&bytes_[size_], &value, sizeof value);
    size_ += sizeof value;
    if (size_ < chunk) return;
    encode(chunk);
    std::memmove(bytes_.data(), &bytes_[chunk], size_ -= chunk);
  }

  void finish() {
    bytes_[size_] = bytes_[size_ + 1] = 0;
    encode(size_);
  }

 private:
  static constexpr std::size_t chunk = 3 * 1024;

  void encode(std::size_t count) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<char, chunk / 3 * 4> text{};
    std::size_t length = 0;
    for (std::size_t i = 0; i < count; i += 3) {
      const unsigned group = unsigned{bytes_[i]} << 16U | unsigned{bytes_[i + 1]} << 8U | bytes_[i + 2];
      for (const unsigned shift : {18, 12, 6, 0}) text[length++] = digits[group >> shift & 63U];
    }
    for (std::size_t missing = (3 - count % 3) % 3; missing > 0; --missing) text[length - missing] = '=';
    file_.write({text.data(), length});
  }

  OutputFile& file_;
  std::array<unsigned char, chunk + sizeof(Vec)> bytes_{};
  std::size_t size_ = 0;
};

/// `value_of(index, state)` gives a body's Vec, double or 64-bit whole number.
template <class ValueOf>
void write_array(const Simulation& simulation, std::size_t count, OutputFile& file, std::string_view name,
                 ValueOf value_of) {
  using Item = decltype(value_of(0, BodyState{}));
  file.write(fmt::format(R"(<DataArray Name="{}" type="{}" NumberOfComponents="{}" format="binary">)", name,
                         std::is_integral_v<Item> ? "Int64" : "Float64", std::is_same_v<Item, Vec> ? 3 : 1));
  Base64Writer data(file);
  data.add(std::uint64_t{count * sizeof(Item)});
  for_each_body(simulation, [&](std::size_t index, const BodyState& body) { data.add(value_of(index, body)); });
  data.finish();
  file.write("</DataArray>\n");
}

}  // namespace

void write_vtp(const Simulation& simulation, OutputFile& file) {
  using State = const BodyState&;
  const FrameHeader header(simulation);
  const auto array = [&](std::string_view name, auto value_of) {
    write_array(simulation, header.count, file, name, value_of);
  };
  file.write(fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="PolyData" version="1.0" byte_order="{0}" header_type="UInt64">
<PolyData>
<FieldData>
<DataArray Name="TimeValue" type="Float64" NumberOfTuples="1" format="ascii">{1}</DataArray>
</FieldData>
<Piece NumberOfPoints="{2}" NumberOfVerts="{2}">
<PointData Scalars="diameter" Vectors="velocity">
)",
                         std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian", simulation.time(),
                         header.count));
  array("id", [](std::size_t index, State) { return std::uint64_t{FrameHeader::id_of(index)}; });
  array("type", [&](std::size_t index, State) { return std::int64_t{header.type_of(index)}; });
  array("velocity", [](std::size_t, State body) { return body.velocity; });
  array("spin", [](std::size_t, State body) { return body.spin; });
  array("diameter", [](std::size_t, State body) { return body.diameter; });
  array("radius", [](std::size_t, State body) { return body.diameter / 2; });
  array("mass", [](std::size_t, State body) { return body.mass; });
  file.write("</PointData>\n<Points>\n");
  array("position", [](std::size_t, State body) { return body.position; });

  // A point is not shown unless it is a cell too.
  file.write("</Points>\n<Verts>\n");
  array("connectivity", [point = std::int64_t{0}](std::size_t, State) mutable { return point++; });
  array("offsets", [point = std::int64_t{0}](std::size_t, State) mutable { return ++point; });
  file.write("</Verts>\n</Piece>\n</PolyData>\n</VTKFile>\n");
}

}  // namespace carom
