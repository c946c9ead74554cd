#ifdef __EMSCRIPTEN__

#include <emscripten/bind.h>

#include "lab.hpp"

namespace {

emscripten::val numbers_of(const carom::lab::Lab& lab) {
  return emscripten::val(emscripten::typed_memory_view(lab.numbers().size(), lab.numbers().data()));
}

}  // namespace

EMSCRIPTEN_BINDINGS(carom) {
  emscripten::class_<carom::lab::Lab>("Lab")
      .constructor()
      .function("answer", &carom::lab::Lab::answer)
      .function("numbers", &numbers_of);
}

#endif
