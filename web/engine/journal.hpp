#pragma once

#include <vector>

#include "messages.hpp"

namespace carom::lab {

/// Tells the page what it needs to make a run again, as `Run` in web/src/protocol.ts. A scene can be long and a drag
/// makes many edits, so it tells only what has changed.
class Journal {
 public:
  Json changes_in(const Console& console);

 private:
  Console::Start first_;
  Console::Start next_;
  std::vector<Edit> edits_;  ///< with those that the timeline has forgotten
};

/// Takes up the run of a `restore` request.
void restore(Console& console, const Json& request);

}  // namespace carom::lab
