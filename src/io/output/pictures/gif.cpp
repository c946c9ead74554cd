#include "io/output/pictures/gif.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>

namespace carom {
namespace {

constexpr int palette_size = 256;
constexpr int frame_centiseconds = 5;

/// Without either end.
void add_between(Rgb from, Rgb to, std::size_t count, std::vector<Rgb>& palette) {
  for (std::size_t i = 1; i <= count; ++i)
    palette.push_back(mixed(from, to, static_cast<double>(i) / static_cast<double>(count + 1)));
}

std::vector<Rgb> palette_for(const std::vector<Rgb>& colors) {
  std::vector<Rgb> palette{color::paper, color::faint, color::wall, color::quiet, color::black};
  add_between(color::black, color::wall, 10, palette);
  add_between(color::wall, color::paper, 25, palette);
  const std::size_t shades =
      std::min<std::size_t>((palette_size - palette.size()) / std::max<std::size_t>(colors.size(), 1), 64);
  if (shades >= 6) {
    for (const Rgb rgb : colors) {
      palette.push_back(rgb);
      add_between(mixed(rgb, color::black, 0.62), rgb, shades / 2, palette);
      add_between(rgb, color::paper, (shades - 1) / 2, palette);
    }
  } else {
    for (unsigned i = 0; i < 216; ++i) palette.push_back(Rgb::of(51 * (i / 36 << 16U | i / 6 % 6 << 8U | i % 6)));
  }
  palette.resize(palette_size);
  return palette;
}

std::size_t cell_of(Rgb rgb) { return (rgb.red / 4 * 64 + rgb.green / 4) * 64 + rgb.blue / 4; }

int append_bytes(GifFileType* gif, const GifByteType* bytes, int count) {
  static_cast<std::string*>(gif->UserData)->append(bytes, bytes + count);
  return count;
}

/// Writing to memory can fail in one way only.
void check_gif(bool succeeded) {
  if (!succeeded) throw std::bad_alloc();
}

}  // namespace

GifEncoder::GifEncoder(std::vector<Rgb> colors) : known_(1U << 18U, -1) {
  std::sort(colors.begin(), colors.end());
  colors.erase(std::unique(colors.begin(), colors.end()), colors.end());
  palette_ = palette_for(colors);
  // The colours themselves come out exactly, and so do the five greys that the palette starts with.
  colors.insert(colors.end(), palette_.rend() - 5, palette_.rend());
  for (const Rgb rgb : colors) {
    const auto found = std::find(palette_.begin(), palette_.end(), rgb);
    if (found != palette_.end()) known_[cell_of(rgb)] = static_cast<std::int16_t>(found - palette_.begin());
  }
}

std::uint8_t GifEncoder::nearest(Rgb rgb) {
  std::int16_t& known = known_[cell_of(rgb)];
  if (known < 0) {
    // From the middle of the cell, so that the answer does not depend on which colour asked first.
    const auto distance = [&](Rgb other) {
      const auto gap = [](unsigned mine, int theirs) { return static_cast<int>((mine & ~3U) + 2) - theirs; };
      const std::array gaps{gap(rgb.red, other.red), gap(rgb.green, other.green), gap(rgb.blue, other.blue)};
      return 3 * gaps[0] * gaps[0] + 4 * gaps[1] * gaps[1] + 2 * gaps[2] * gaps[2];
    };
    const auto best =
        std::min_element(palette_.begin(), palette_.end(), [&](Rgb a, Rgb b) { return distance(a) < distance(b); });
    known = static_cast<std::int16_t>(best - palette_.begin());
  }
  return static_cast<std::uint8_t>(known);
}

GifEncoder::Parts GifEncoder::encode(const Canvas& canvas) {
  const int width = canvas.width();
  const int height = canvas.height();
  Parts parts;
  std::string unwanted;
  const auto close = [&](GifFileType* gif) {
    gif->UserData = &unwanted;
    EGifCloseFile(gif, nullptr);
  };
  const std::unique_ptr<GifFileType, decltype(close)> owner(EGifOpen(&parts.head, append_bytes, nullptr), close);
  GifFileType* gif = owner.get();
  check_gif(gif != nullptr);

  std::array<GifColorType, palette_size> colors{};
  std::transform(palette_.begin(), palette_.end(), colors.begin(),
                 [](Rgb rgb) { return GifColorType{rgb.red, rgb.green, rgb.blue}; });
  const ColorMapObject map{palette_size, 8, false, colors.data()};
  constexpr std::array<GifByteType, 3> for_ever{1, 0, 0};
  EGifSetGifVersion(gif, true);
  check_gif(EGifPutScreenDesc(gif, width, height, 8, 0, &map) == GIF_OK);
  EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE);
  EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0");
  EGifPutExtensionBlock(gif, for_ever.size(), for_ever.data());
  EGifPutExtensionTrailer(gif);

  gif->UserData = &parts.frame;
  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, frame_centiseconds, NO_TRANSPARENT_COLOR};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data());
  // A run that was resumed with other colours has another palette than the head of its file.
  check_gif(EGifPutImageDesc(gif, 0, 0, width, height, false, &map) == GIF_OK);
  std::vector<GifPixelType> row(width);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) row[x] = nearest(canvas.pixel(x, y));
    check_gif(EGifPutLine(gif, row.data(), width) == GIF_OK);
  }
  return parts;
}

}  // namespace carom
