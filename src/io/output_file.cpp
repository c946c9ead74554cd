#include "io/output_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "carom/files.hpp"

namespace carom {

namespace fs = std::filesystem;

OutputFile::OutputFile(std::string path)
    : path_(path == "-" ? "/dev/stdout" : std::move(path)), target_(path_), file_(nullptr, std::fclose) {
  const auto refuse = [&] {
    throw InputError(fmt::format("cannot write {}: {}. Choose another name or folder.", path_, std::strerror(errno)));
  };
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (path_.starts_with("/dev/std") || (fs::exists(status) && !fs::is_regular_file(status))) {
    file_.reset(std::fopen(path_.c_str(), "ab"));
    if (!file_) refuse();
    return;
  }
  if (fs::exists(status)) {
    if (access(path_.c_str(), W_OK) != 0) refuse();
    target_ = fs::canonical(path_);
  }
  const std::string draft = fmt::format("{}.{}.partial", target_, getpid());
  file_.reset(std::fopen(draft.c_str(), "wbx"));
  if (!file_) refuse();
  draft_ = draft;
  if (fs::exists(status)) fs::permissions(draft_, status.permissions(), error);
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

void OutputFile::fail() const { throw RunError(fmt::format("could not write {}: {}.", path_, std::strerror(errno))); }

void OutputFile::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) fail();
}

void OutputFile::commit() {
  if (std::fclose(file_.release()) != 0) fail();
  if (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  draft_.clear();
}

void write_file(const std::string& path, std::string_view content) {
  OutputFile file(path);
  file.write(content);
  file.commit();
}

}  // namespace carom
