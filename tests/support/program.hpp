#pragma once

#include <sys/wait.h>

#include <cstdlib>

#include "support/support.hpp"

namespace carom::test {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// Runs a shell command in a folder, with `carom` standing for the program under test.
inline Outcome shell(const Folder& folder, const std::string& command) {
  Folder capture;
  const std::string script = capture.write(
      "script", "PATH=\"$(dirname '" CAROM_PROGRAM "'):$PATH\"\ncd '" + folder.path() + "'\n" + command + '\n');
  const std::string line = "bash '" + script + "' >'" + capture.path("out") + "' 2>'" + capture.path("err") + "'";
  const int status = std::system(line.c_str());
  return {WEXITSTATUS(status), read_file(capture.path("out")), read_file(capture.path("err"))};
}

}  // namespace carom::test
