#include "carom/console.hpp"

#include "targets.hpp"

namespace carom::fuzz {

/// The input is the text of a scene, then a line "---", then commands. Without that line it is all commands, for the
/// default scene.
void use_console(std::string_view input) {
  constexpr std::string_view divider = "\n---\n";
  constexpr int most_slices = 40;
  const std::size_t end = input.find(divider);
  const bool has_scene = end != std::string_view::npos;
  const std::string text(has_scene ? input.substr(0, end) : built_in_scenes().front().text);
  Console console(parse_scene(text), text, small_run, {});

  input.remove_prefix(has_scene ? end + divider.size() : 0);
  for (int slices = 0; !input.empty() && slices < most_slices;) {
    const std::string_view line = input.substr(0, input.find('\n'));
    input.remove_prefix(std::min(line.size() + 1, input.size()));
    console.submit(line);
    // A command may rightly take for ever, so it gets a few slices and is then cancelled, as by Ctrl-C.
    bool is_idle = false;
    for (int left = 4; left > 0 && !is_idle; --left, ++slices) is_idle = console.work();
    console.cancel();
    console.take_replies();
  }
  require_reads_back(console.scene_text());
}

}  // namespace carom::fuzz
