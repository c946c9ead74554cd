#pragma once

#include <zlib.h>

#include <regex>

#include "support/support.hpp"

namespace carom::test {

inline std::string replaced(const std::string& text, const std::string& pattern, const std::string& with) {
  return std::regex_replace(text, std::regex(pattern), with);
}

inline std::string repeated(const std::string& text, int times) {
  std::string whole;
  while (times-- > 0) whole += text;
  return whole;
}

/// With a byte-order mark. `units` may also be ASCII.
template <class Units>
std::string as_utf16(const Units& units, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const auto unit : units) {
    for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8}) bytes += static_cast<char>(unit >> shift);
  }
  return bytes;
}

/// Position, velocity, spin, diameter and mass of each body that is there, for comparing bit by bit.
inline std::vector<double> everything_about(const Simulation& simulation) {
  std::vector<double> numbers;
  for (std::size_t i = 0; i < simulation.body_count(); ++i) {
    if (!simulation.is_present(i)) continue;
    const BodyState body = simulation.body(i);
    for (const Vec& v : {body.position, body.velocity, body.spin}) numbers.insert(numbers.end(), {v.x, v.y, v.z});
    numbers.insert(numbers.end(), {body.diameter, body.mass});
  }
  return numbers;
}

class Imports : public testing::Test {
 protected:
  /// A scene that imports `data`. `more` goes on from inside its [[import]].
  Simulation start(const std::string& data, const std::string& more = "",
                   const std::vector<std::string>& settings = {}) {
    folder.write("bodies", data);
    const std::string scene = "dimensions = " + std::to_string(dimensions) + "\n[[import]]\nfile = \"bodies\"\n" + more;
    return Simulation(load_scene(folder.write("scene.toml", scene), settings));
  }

  /// Each file reads as these bodies, with no warning but that of the columns `left_out`.
  void expect_bodies(const std::vector<double>& bodies, const std::vector<std::string>& files,
                     const std::string& left_out = "") {
    for (const std::string& file : files) {
      SCOPED_TRACE(file);
      const auto read = [&] {
        const Simulation simulation = start(file);
        EXPECT_EQ(everything_about(simulation), bodies);
        EXPECT_THAT(simulation.warnings(), testing::SizeIs(left_out.empty() ? 0 : 1));
        EXPECT_THAT(simulation.warnings(), testing::Each(HasSubstr("left out: " + left_out + ". ")));
      };
      EXPECT_EQ(refusal(read), "accepted");
    }
  }

  /// Each file is refused with these words.
  void expect_refusals(const std::vector<std::pair<std::string, std::string>>& faults) {
    for (const auto& fault : faults) EXPECT_THAT(refusal([&] { start(fault.first); }), HasSubstr(fault.second));
  }

  /// Gzip files may be joined end to end, which makes a long one quickly.
  std::string gzipped(const std::string& text, int times = 1) {
    gzFile file = gzopen(folder.path("packed").c_str(), "wb");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    gzclose(file);
    return repeated(read_file(folder.path("packed")), times);
  }

  Folder folder;
  int dimensions = 2;
};

}  // namespace carom::test
