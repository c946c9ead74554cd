#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "io/files/xml.hpp"
#include "io/output/file_names.hpp"
#include "io/output/formats/formats.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;

/// ParaView's list of frames, which lie in a folder beside it. They too stay partial files until the run is complete.
class PvdOutput : public Output {
 public:
  PvdOutput(const Context& context, FrameWriter write_frame, std::string_view extension,
            std::function<void(Archive&)> transfer_settings)
      : Output(context),
        write_frame_(std::move(write_frame)),
        extension_(extension),
        transfer_settings_(std::move(transfer_settings)),
        folder_(frames_folder_of(context.path)) {
    check_folder();
  }
  PvdOutput(const PvdOutput&) = delete;
  PvdOutput(PvdOutput&&) = delete;
  PvdOutput& operator=(const PvdOutput&) = delete;
  PvdOutput& operator=(PvdOutput&&) = delete;

  ~PvdOutput() override {
    if (is_set_aside_) return;
    std::error_code error;
    for (std::uint64_t frame = kept_; frame < frames_; ++frame) fs::remove(draft(frame), error);
    if (made_folder_) fs::remove(folder_, error);  // if it is empty
  }

  void begin() override {
    file().write("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n");
  }

  void sample() override {
    std::error_code error;
    made_folder_ = fs::create_directory(folder_, error) || made_folder_;
    fs::remove(draft(frames_), error);
    try {
      OutputFile frame(folder_ / frame_name(frames_));
      write_frame_(simulation(), frame);
      frame.set_aside();
      all_frames_.add(frame.written());
    } catch (const InputError& refusal) {
      throw RunError(refusal.what());  // the run is under way
    }
    file().write(fmt::format("<DataSet timestep=\"{}\" part=\"0\" file=\"{}/{}\"/>\n", simulation().time(),
                             escaped(folder_.filename().string()), frame_name(frames_)));
    ++frames_;
  }

  void finish() override { file().write("</Collection>\n</VTKFile>\n"); }

  void set_aside() override {
    Output::set_aside();
    is_set_aside_ = true;
  }

  void commit() override {
    if (kept_ > 0) keep_frames();
    std::error_code error;
    for (std::uint64_t frame = 0; frame < frames_; ++frame) {
      if (fs::exists(draft(frame), error)) fs::rename(draft(frame), folder_ / frame_name(frame), error);
      if (error) throw RunError(fmt::format("could not complete {}: {}.", draft(frame).string(), error.message()));
    }
    // An earlier run may have had more frames, which ParaView would offer as this one's.
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
      if (frame_in(entry.path()) >= frames_) fs::remove(entry.path(), error);
    }
    if (kept_ > 0) sync_path(folder_);
    Output::commit();
  }

  void transfer(Archive& archive) override {
    if (!archive.is_reading()) keep_frames();
    if (transfer_settings_) transfer_settings_(archive);
    Mark saved = all_frames_;
    archive(frames_);
    carom::transfer(archive, saved);
    if (!archive.is_reading()) return;
    kept_ = frames_;
    for (std::uint64_t frame = 0; frame < frames_; ++frame) {
      std::error_code error;
      const fs::path path = fs::exists(draft(frame), error) ? draft(frame) : folder_ / frame_name(frame);
      const Descriptor found(open(path.c_str(), O_RDONLY | O_CLOEXEC));
      if (!found) refuse_to_continue(path.string() + " has gone missing");
      found.read_into(all_frames_);
    }
    if (all_frames_ != saved) refuse_to_continue(fmt::format("a frame in {} has been altered", folder_.string()));
  }

 private:
  [[nodiscard]] std::string frame_name(std::uint64_t frame) const {
    return fmt::format("frame_{:06}{}", frame, extension_);
  }

  /// The frame that a file is, or is the draft of.
  [[nodiscard]] std::optional<std::uint64_t> frame_in(const fs::path& file) const {
    const std::string name = file.filename();
    if (!name.starts_with("frame_")) return std::nullopt;
    const std::uint64_t frame = std::strtoull(name.c_str() + 6, nullptr, 10);
    return name == frame_name(frame) || name == frame_name(frame) + ".partial" ? std::optional(frame) : std::nullopt;
  }

  [[nodiscard]] fs::path draft(std::uint64_t frame) const { return folder_ / (frame_name(frame) + ".partial"); }

  void keep_frames() {
    for (; kept_ < frames_; ++kept_) sync_path(draft(kept_));
    sync_path(folder_);
  }

  void check_folder() {
    const auto refuse_because = [&](const fs::path& path, std::string_view fault) {
      throw InputError(fmt::format("cannot write the frames of {}: {} is {}. Choose another name or folder.",
                                   file().path(), path.string(), fault));
    };
    std::error_code error;
    const bool is_there = fs::exists(fs::symlink_status(folder_, error));
    const fs::path changed = is_there ? folder_ : fs::absolute(folder_, error).parent_path();
    if (!fs::is_directory(changed, error)) refuse_because(changed, "not a folder");
    if (access(changed.c_str(), R_OK | W_OK | X_OK) != 0) refuse_because(changed, "protected");
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
      if (!frame_in(entry.path())) continue;
      if (!fs::is_regular_file(entry.symlink_status(error))) refuse_because(entry.path(), "not a plain file");
      if (access(entry.path().c_str(), W_OK) != 0) refuse_because(entry.path(), "protected");
    }
  }

  FrameWriter write_frame_;
  std::string extension_;
  std::function<void(Archive&)> transfer_settings_;
  fs::path folder_;
  bool made_folder_ = false;
  bool is_set_aside_ = false;
  std::uint64_t frames_ = 0;
  std::uint64_t kept_ = 0;  ///< the frames that a bookmark refers to
  Mark all_frames_;         ///< as if they were one file
};

}  // namespace

std::unique_ptr<Output> make_pvd(const Output::Context& context, FrameWriter write_frame, std::string_view extension,
                                 std::function<void(Archive&)> transfer_settings) {
  return std::make_unique<PvdOutput>(context, std::move(write_frame), extension, std::move(transfer_settings));
}

}  // namespace carom
