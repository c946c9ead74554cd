#pragma once

#include <stdexcept>
#include <string>

namespace carom {

/// Every failure that Carom reports. Its text is written for the user, and names the place and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A scene, file, path or value was refused. Nothing has changed.
class InputError : public Error {
 public:
  explicit InputError(const std::string& message, int line = 0) : Error(message), line_(line) {}

  /// The line of the file at fault, or 0.
  [[nodiscard]] int line() const { return line_; }

 private:
  int line_;
};

/// A run could not go on: it blew up, or an output could not be written.
class RunError : public Error {
 public:
  using Error::Error;
};

/// A stage could not start. The run stands sound at the end of the one before, and tries again when it is advanced.
class StageError : public RunError {
 public:
  using RunError::RunError;
};

}  // namespace carom
